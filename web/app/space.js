// Points in space: x to the right, y up, and z towards the viewer.

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(vectors: Vector[], weights: number[]) => Vector} */
export const mixed = (vectors, weights) =>
  vectors.reduce(
    ([x, y, z], [a, b, c], at) => [x + a * weights[at], y + b * weights[at], z + c * weights[at]],
    [0, 0, 0],
  );

/** @param {Vector[]} points */
export const middle = (points) => mixed(points, Array(points.length).fill(1 / points.length));

/**
 * Anticlockwise, as seen from the tip of a unit axis.
 * @type {(point: Vector, axis: Vector, angle: number) => Vector}
 */
export const rotated = (point, axis, angle) =>
  mixed(
    [point, cross(axis, point), axis],
    [Math.cos(angle), Math.sin(angle), dot(axis, point) * (1 - Math.cos(angle))],
  );
