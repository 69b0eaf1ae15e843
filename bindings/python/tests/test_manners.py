"""Errors, threads, Ctrl-C and progress."""

import logging
import pickle
import signal
import subprocess
import sys
import threading
import typing
from concurrent.futures import ThreadPoolExecutor

import pytest

import movespace

HARD = "0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1"


def test_an_error_has_its_place(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('goal = "1 2"\nrules = "slid"\n')
    with pytest.raises(ValueError, match=r"mine\.toml:2") as caught:
        movespace.load(path)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (type(error), error.file, error.line) == (movespace.InputError, str(path), 2)
    assert (error.help, str(error)) == ("did you mean `slide`?", str(caught.value))


@pytest.mark.parametrize(
    ("kind", "words", "ask"),
    [
        (movespace.InputError, "appears 2 times", lambda tiles: tiles.solve("1 1/3 0")),
        (movespace.InputError, "no board", lambda tiles: tiles.solve()),
        (movespace.InputError, "did you mean `greedy`", lambda tiles: tiles.simulate("1230", player="gredy")),
        (movespace.InputError, "max_depth", lambda tiles: tiles.census(max_depth=-1)),
        (movespace.InputError, "512M", lambda tiles: tiles.census(memory="plenty")),
        (movespace.InputError, "time_limit", lambda tiles: tiles.census(time_limit=float("nan"))),
        (movespace.InputError, "only one", lambda tiles: tiles.generate(depth=2, hardest=True)),
        (movespace.InputError, "<graphs>:2", lambda _: movespace.graphs(given=["DqK", "D"])),
        (movespace.LimitError, "`max_depth=N`", lambda _: movespace.load("tiles:5x5").census()),
        (movespace.MachineError, "cannot write", lambda tiles: tiles.census(work_dir=f"{__file__}/below")),
        (TypeError, "thread", lambda tiles: tiles.census(thread=2)),
        (TypeError, "whole number", lambda tiles: tiles.generate(count=2.5)),
        (TypeError, "not int", lambda tiles: tiles.solve(1230)),
    ],
)
def test_what_is_wrong_is_named(kind, words, ask):
    with pytest.raises(kind, match=words):
        ask(movespace.load("tiles:2x2"))


def test_giving_up_is_not_unsolvable():
    assert movespace.load("tiles:4x4").solve(HARD, time_limit=0.01).outcome == "stopped"
    assert not movespace.load("tiles:2x2").check("2130")
    with pytest.raises(movespace.LimitError):
        bool(movespace.Check(None, "interrupted"))


def test_other_threads_run_and_the_callback_can_stop_the_job():
    started, ran, callers = threading.Event(), threading.Event(), set()

    def watch(progress):
        callers.add((threading.current_thread(), progress.boards >= 0))
        started.set()
        if ran.is_set():
            raise InterruptedError

    threading.Thread(target=lambda: started.wait(60) and ran.set()).start()
    with pytest.raises(InterruptedError):
        movespace.load("tiles:4x4").census(max_depth=60, progress=watch)
    assert callers == {(threading.main_thread(), True)}


def test_threads_share_a_puzzle():
    puzzle = movespace.load("pancake:6")
    levels = puzzle.generate(count=24)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda level: puzzle.solve(level.board).length, levels)) == [
            level.length for level in levels
        ]


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_ctrl_c_raises_and_the_puzzle_still_works():
    script = f"""
import movespace, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
tiles = movespace.load("tiles:4x4")
try:
    tiles.solve("{HARD}", algorithm="uniform", progress=lambda _: print("working", flush=True))
except KeyboardInterrupt:
    print(tiles.solve(tiles.scramble("D R"), algorithm="uniform").length)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout.readline() == "working\n"
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=60)[0].split()[-1] == "2"


def test_a_census_on_disk_logs_its_levels(tmp_path, caplog):
    with caplog.at_level(logging.INFO, "movespace"):
        assert movespace.load("pancake:7").census(work_dir=tmp_path / "work").states == 5040
    assert "depth 8: 35 boards" in caplog.messages


@pytest.mark.skipif(sys.version_info < (3, 11), reason="`Unpack` is new in 3.11")
def test_annotations_can_be_read_at_run_time():
    assert typing.get_type_hints(movespace.Puzzle.census)["return"] is movespace.Census
