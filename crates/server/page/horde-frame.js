// Reads a frame of a horde. Its lists are views of the message's own bytes.

/**
 * @typedef {{size: [number, number], steps_a_tile: number, flow_spacing: number}} Layout
 * @typedef {object} Frame
 * @property {number} tick
 * @property {number} kills
 * @property {number} tickMs
 * @property {number[]} goal
 * @property {Uint16Array} agents The x and y of each, in the same order in every frame.
 * @property {Uint16Array} bullets The x and y of each a tick ago, and now.
 * @property {Uint8Array | undefined} walls
 * @property {Uint8Array | undefined} flow
 */

const HEADER = 32;

/** @param {ArrayBuffer} bytes @param {Layout} layout @returns {Frame} */
export function readHordeFrame(bytes, { size: [width, height], flow_spacing: spacing }) {
  const [flags, tick, agentCount, bulletCount, kills] = new Uint32Array(bytes, 0, 5);
  const [tickMs, ...goal] = new Float32Array(bytes, 20, 3);
  const agents = new Uint16Array(bytes, HEADER, 2 * agentCount);
  const bullets = new Uint16Array(bytes, HEADER + agents.byteLength, 4 * bulletCount);
  const end = bullets.byteOffset + bullets.byteLength;
  const walls = flags & 1 ? new Uint8Array(bytes, end, (width * height) / 8) : undefined;
  const flow =
    flags & 2 ? new Uint8Array(bytes, end + (walls?.length ?? 0), (width * height) / spacing ** 2) : undefined;
  return { tick, kills, tickMs, goal, agents, bullets, walls, flow };
}
