//! Feeds the reader that `READER` names. See `run`.
#![no_main]

use std::sync::LazyLock;

use movespace::fuzzing::{READERS, Reader};

static READER: LazyLock<&Reader> = LazyLock::new(|| {
    let name = std::env::var("READER").expect("READER names the reader");
    READERS.iter().find(|reader| reader.name == name).expect("src/fuzzing/mod.rs lists the readers")
});

fn write_samples() {
    for (number, sample) in (READER.samples)().iter().enumerate() {
        std::fs::write(format!("corpus/{}/sample-{number}", READER.name), sample).expect("the corpus can be written");
    }
}

libfuzzer_sys::fuzz_target!(init: write_samples(), |bytes: &[u8]| (READER.read)(bytes));
