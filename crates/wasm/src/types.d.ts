/** What a refused call throws. It has changed nothing. */
export interface ClawfinError extends Error {
  name: "ClawfinError";
  kind: "badArgument" | "unknownId" | "noRoom" | "badFile";
  /** For `noRoom`, the length that the buffer in the message needs. */
  needed?: number;
}

/** An array or a typed array. A `Float32Array` is the fastest. */
export type Numbers =
  | readonly number[]
  | Float32Array
  | Float64Array
  | Int8Array
  | Int16Array
  | Int32Array
  | Uint8Array
  | Uint16Array
  | Uint32Array;
/** x and y. */
export type Vector = Numbers;
export interface Rect {
  min: Vector;
  max: Vector;
}
/** Points: an array of pairs, or two numbers for each in one array. */
export type Vectors = Numbers | readonly Vector[];

/** A circle, an axis-aligned box or a capsule, all filled. Without a radius, a point or a segment. */
export type Shape = { centre: Vector; radius?: number } | Rect | { from: Vector; to: Vector; radius?: number };

export interface Points {
  xs: Numbers;
  ys: Numbers;
}
export interface Circles extends Points {
  radii?: Numbers;
}
/** Origins, and directions of any length. */
export interface Rays extends Points {
  dxs: Numbers;
  dys: Numbers;
  /** These two win over the options, ray by ray. */
  maxDistances?: Numbers;
  radii?: Numbers;
}
export type Shapes = Circles | { shapes: readonly Shape[] } | readonly Shape[];
/** Without `keys`, which must differ, their keys are their rows. Without `layers`, they are in the first. */
export type Items = (Circles | { shapes: readonly Shape[] }) & { keys?: Numbers; layers?: Numbers };

/** One list for each query, end to end. List `n` runs from `starts[n]` up to `starts[n + 1]`. */
export interface Lists {
  starts: Uint32Array;
  keys: Float64Array;
}
export interface NearestLists extends Lists {
  /** To the item's edge, and 0 from inside it. */
  distances: Float32Array;
}
export interface HitLists extends NearestLists {
  /** Two numbers to a hit. A `Float64Array` if the index has an origin of its own, as for a map. */
  points: Float32Array | Float64Array;
  /** The unit normal out of the item: two numbers to a hit. */
  normals: Float32Array;
}

export interface QueryOptions<Result> {
  /** Finds only the items in these layers, one a bit. */
  layers?: number;
  /** Buffers for any of the result's columns, which are then views of their starts. */
  into?: Partial<Result>;
}
export interface NearestOptions<Result = NearestLists> extends QueryOptions<Result> {
  /** `Infinity`. */
  maxDistance?: number;
  /** The most in each list: 1. It may be `Infinity`. */
  count?: number;
}
export interface CastOptions extends NearestOptions<HitLists> {
  /** Sweeps a circle in place of a ray. */
  radius?: number;
}
export interface PairsOptions {
  firstLayers?: number;
  secondLayers?: number;
  into?: Float64Array;
}

/** The best of each list. One with no choice has the key -1, and a score of NaN. */
export interface Choices {
  keys: Float64Array;
  scores: Float32Array;
}

/** The keys of a settings file, which `clawfin fish --print-config` explains. */
export interface OceanSettings {
  preset?: "default" | "classic";
  /** Newcomers refill the ocean to this many fish: 15. */
  count?: number;
  /** Sizes the ocean, to this many times the density of 15 fish in 800 × 600: 1. */
  crowding?: number;
  /** In place of `crowding`. */
  bounds?: Rect;
  seed?: number | bigint;
  rules?: Rules;
  backend?: Backend;
}
export interface Rules {
  topSpeed?: number;
  drag?: number;
  minSpeed?: number;
  fleeRange?: number;
  threatRatio?: number;
  sight?: number;
  rimSight?: boolean;
  preyRatio?: number;
  onlyEdiblePrey?: boolean;
  distanceFalloff?: number;
  riskAtPrey?: boolean;
  riskFalloff?: number;
  riskWeight?: number;
  panicRatio?: number;
  panicWeight?: number;
  wanderShare?: number;
  steering?: boolean;
  wanderTurn?: number;
  safeMargin?: number;
  eatRatio?: number;
  growth?: number;
  bounce?: number;
  versus?: boolean;
  referenceRadius?: number;
  minNewcomerRadius?: number;
  newcomers?: readonly SizeBand[];
  stamina?: Stamina;
  famine?: Famine;
  difficulty?: Difficulty;
  zones?: readonly Zone[];
  species?: readonly Species[];
}
export interface SizeBand {
  share?: number;
  from?: number;
  to?: number;
}
export interface Stamina {
  enabled?: boolean;
  fleeTicks?: number;
  restTicks?: number;
  spentShare?: number;
}
export interface Famine {
  enabled?: boolean;
  cover?: number;
  rate?: number;
  leanRadius?: number;
}
export interface Difficulty {
  enabled?: boolean;
  range?: number;
  crowdPerLevel?: number;
  arrivalTicks?: number;
  chasePerLevel?: number;
  topLevel?: number;
}
export interface Zone {
  name?: string;
  area?: Rect;
  cap?: number;
  density?: number;
  newcomers?: readonly SizeBand[];
}
export interface Species {
  name?: string;
  count?: number;
  radius?: number;
  speed?: number;
  sight?: number;
  eats?: boolean;
  foodValue?: number;
  gain?: number;
  distance?: number;
  risk?: number;
  flight?: number;
}

/** In world units. */
export interface Waters {
  bounds: Rect;
  zones: { name: string; area: Rect; cap: number }[];
}
export interface Fish {
  id: number;
  tag: number;
  position: [number, number];
  /** The way that it last swam, with its share of full speed for a length. */
  heading: [number, number];
  radius: number;
  /** From 1 when fresh to 0 when spent. */
  stamina: number;
  species: number;
}
/** It is text, so that it cannot be taken for the id of a fish. */
export type PlayerId = `player${number}`;
export interface Player {
  id: PlayerId;
  alive: boolean;
  /** As it is now, or as it was when it died. */
  fish: Fish;
  /** The area that they have eaten since they joined or last respawned. */
  score: number;
  /** The ticks for which nothing can eat them yet. */
  grace: number;
}
/** Later releases may add more kinds. */
export type OceanEvent =
  | { kind: "ate"; eater: number; prey: Fish }
  | { kind: "died"; player: PlayerId; eater: number }
  | { kind: "appeared"; fish: Fish };

export interface FishColumns {
  ids: Float64Array;
  tags: Float64Array;
  xs: Float32Array;
  ys: Float32Array;
  radii: Float32Array;
  /** From before the last step, to draw between steps. Two numbers to a row. */
  previousPositions: Float32Array;
  /** Two numbers to a row. */
  headings: Float32Array;
  staminas: Float32Array;
  species: Uint8Array;
}
export interface Ocean {
  /** A copy of one column, in `into` if you give that. The order of the rows changes every tick. */
  column<Name extends keyof FishColumns>(name: Name, into?: FishColumns[Name]): FishColumns[Name];
  /** The columns without a copy. Only read them, and only until your next call into the engine. */
  views(): Omit<FishColumns, "ids" | "tags"> & { ids: BigUint64Array; tags: BigUint64Array };
}

/** All that is within `radius` of its corners: one for a circle, two for a capsule, and 3 to 8 for a convex polygon. */
export interface Hull {
  corners: readonly Vector[];
  radius?: number;
}
/** One convex piece of a body. */
export type Part = Shape | Hull;

export interface Joint {
  /** Whether the two things still collide with each other. They do on a cable or a spring, and not on the others. */
  colliding?: boolean;
}
export interface Hinge extends Joint {
  at: Vector;
  /** The lowest and the highest angle, within 3 either way. */
  limits?: Vector;
}
export interface Slider extends Joint {
  axis: Vector;
  /** The lowest and the highest position along that. */
  limits?: Vector;
}
export interface Cable extends Joint {
  from: Vector;
  to: Vector;
  length: number;
}
export interface Spring extends Cable {
  /** How often it swings in a second. */
  hertz: number;
  /** With 0 it swings longest, and with 1 it just fails to. */
  dampingRatio: number;
}
/** Later releases may add more kinds. The normal is from the first thing toward the second. */
export type WorldEvent =
  | {
      kind: "began";
      ids: [number, number];
      point: [number, number];
      normal: [number, number];
      approachSpeed: number;
      impulse: number;
    }
  | { kind: "ended"; ids: [number, number] };

/** A point, an area, or the nearest of several. */
export type Goal = Vector | Shape | readonly (Vector | Shape)[];
/** What an agent does. `follow` and `chaseOrFollow` have the id of a field. */
export type Order = "hold" | "chase" | "flee" | { goTo: Vector } | { follow: number } | { chaseOrFollow: number };
