// Animation. None of it is needed to play.

import { html } from "./dom.js";
import { scaled } from "./drawing.js";
import { progress } from "./progress.js";

const TRAVEL = { duration: 190, easing: "cubic-bezier(.3, .1, .2, 1)" };
const SWING = { ...TRAVEL, duration: 320 };
const PARTS = [0, 1, 2, 3, 4, 5, 6, 7, 8].map((part) => part / 8);

export const isStill = () => progress.still || matchMedia("(prefers-reduced-motion: reduce)").matches;

/** @param {Point} point */
export const translation = (point) => `translate(${scaled(point).join("px, ")}px)`;

/**
 * @param {Element} element
 * @param {Keyframe[]} frames
 * @param {KeyframeAnimationOptions} timing
 */
function animate(element, frames, timing) {
  for (const running of element.getAnimations()) running.cancel();
  if (!isStill()) element.animate(frames, timing);
}

/**
 * Shows a piece's way to where it now is.
 * @param {SVGElement} element
 * @param {Point} from
 * @param {Point} to
 * @param {Motion | "leap" | undefined} motion
 */
export function travel(element, from, to, motion) {
  const [across, down] = [to[0] - from[0], to[1] - from[1]];
  const far = Math.hypot(across, down);
  /** @type {(start: Point, part: number, bend?: number) => string} */
  const at = ([x, y], part, bend = 0) =>
    translation([x + across * part + down * bend, y + down * part - across * bend]);
  if (motion === "leap") {
    const frames = [1, 1.4, 1].map((size, index) => ({ transform: `${at(from, index / 2)} scale(${size})` }));
    animate(element, frames, SWING);
  } else if (motion?.kind === "shift" && far > 1.5) {
    // It leaves at one end of its line, and comes in at the other.
    const frames = [
      { transform: at(from, 0), opacity: 1 },
      { transform: at(from, -0.5 / far), opacity: 0, offset: 0.5 },
      { transform: at(to, 0.5 / far), opacity: 0, offset: 0.5 },
      { transform: at(to, 0), opacity: 1 },
    ];
    animate(element, frames, TRAVEL);
  } else if (motion?.kind === "turn") {
    const [x, y] = [from[0] - motion.centre[0], from[1] - motion.centre[1]];
    const angle = Math.abs(motion.angle) * (x * down - y * across < -1e-6 ? -1 : 1);
    const frames = PARTS.map((part) => {
      const [sine, cosine] = [Math.sin(angle * part), Math.cos(angle * part)];
      return {
        transform: translation([motion.centre[0] + x * cosine - y * sine, motion.centre[1] + x * sine + y * cosine]),
      };
    });
    animate(element, frames, SWING);
  } else if (motion && motion.kind !== "shift") {
    const frames = PARTS.map((part) => ({
      transform: at(from, part, (Math.sin(part * Math.PI) * 0.3) / Math.sqrt(far)),
    }));
    animate(element, frames, SWING);
  } else {
    animate(element, [{ transform: at(from, 0) }, { transform: at(to, 0) }], TRAVEL);
  }
}

/**
 * Says no.
 * @param {Element} body
 */
export function shake(body) {
  const frames = [0, -5, 5, -3, 0].map((across) => ({ transform: `translateX(${across}px)` }));
  animate(body, frames, { duration: 240 });
}

/**
 * A wave through the pieces, and confetti.
 * @param {Element} stage
 */
export function celebrate(stage) {
  if (isStill()) return;
  const bodies = [...stage.querySelectorAll(".piece:not(.gone) .body")];
  const { left, width } = stage.getBoundingClientRect();
  const delays = bodies.map((body) => 200 + (400 * (body.getBoundingClientRect().left - left)) / width);
  bodies.forEach((body, index) => {
    const frames = ["none", "translateY(-14px) scale(1.1)", "none"].map((transform) => ({ transform }));
    animate(body, frames, { duration: 480, delay: delays[index], easing: "ease-in-out" });
  });
  const confetti = html("div", { class: "confetti", "aria-hidden": "true" });
  stage.append(confetti);
  for (let index = 0; index < 70; index++) {
    const scrap = confetti.appendChild(html("i"));
    const [angle, speed, spin] = [Math.random() * 2 * Math.PI, 120 + Math.random() * 300, Math.random() * 900];
    scrap.style.background = `hsl(${index * 47} 80% 62%)`;
    const frames = PARTS.map((part) => {
      const out = speed * (1 - (1 - part) ** 3);
      const [x, y] = [Math.cos(angle) * out, Math.sin(angle) * out + 220 * part ** 2];
      return { transform: `translate(${x}px, ${y}px) rotate(${spin * part}deg)`, opacity: 1 - part ** 4 };
    });
    scrap.animate(frames, { duration: 1300 + Math.random() * 600, delay: 200 });
  }
  setTimeout(() => confetti.remove(), 2200);
}
