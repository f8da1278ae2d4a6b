import type { Floats } from "@crowdfarm/geometry";
import type { Jolt, JoltModule } from "./jolt.ts";
import { Touches } from "./touches.ts";

/** Jolt's heap is fixed at 128 MB. These fit in it, and it drops whatever is over them without a word. */
export const CAPACITY = { bodies: 32_000, pairs: 200_000, contacts: 16_000, triangles: 150_000 };

/** Thrown before any result is kept that a dropped contact could have changed. */
export class Overflow extends Error {}

/** Kinematic bodies and the set lie in a layer that does not collide with itself. */
const [DRIVEN, DYNAMIC] = [0, 1];

/** In the world's units: the gap across which Jolt makes a contact. */
const SPECULATIVE = 0.02;
/** Jolt's tree takes a node for each body that is added, and runs out unless it is rebuilt after so many. */
const MOST_ADDED = 4096;
/** The collision group of the set's bodies. That of any other is its own number. */
const OF_THE_SET = 0x7fffffff;

export interface Body {
  address: number;
  /** Below `CAPACITY.bodies`. */
  number: number;
}

/** Bodies that belong together. */
export interface Group {
  /** The last step in which one of them had a contact. */
  touchedOn: number;
  /** The metres by which one of them may go into the set, where that would push it along a unit vector. */
  sinkOf(part: number, x: number, y: number, z: number): number;
}

interface Member {
  group: Group;
  part: number;
}

/**
 * A Jolt world with no gravity and no friction. It lies around `origin` and measures in `unit` metres, so that single
 * precision and Jolt's tolerances suit agents of any size, anywhere.
 */
export class World {
  readonly jolt: JoltModule;
  readonly system: Jolt.PhysicsSystem;
  readonly unit: number;
  readonly origin: Float64Array;
  /** Metres: parts that are further apart than this have no contact, with room for rounding. */
  readonly margin: number;
  readonly touches = new Touches();
  steps = 0;
  /** In any one step. */
  mostContacts = 0;
  /** To pass values in. */
  readonly vector: Jolt.Vec3;
  readonly position: Jolt.RVec3;
  readonly rotation: Jolt.Quat;
  readonly #interface: Jolt.JoltInterface;
  readonly #bodies: Jolt.BodyInterface;
  readonly #settings: Jolt.BodyCreationSettings;
  readonly #owned: unknown[] = [];
  /** By a body's address. */
  readonly #members = new Map<number, Member>();
  /** The pairs of parts that may have contacts on the next step. */
  readonly #allowed = new Set<number>();
  readonly #addresses: Record<"vector" | "position" | "rotation", number>;
  #added = 0;
  #pairs = 0;
  #contacts = 0;

  constructor(jolt: JoltModule, origin: Floats, unit: number) {
    this.jolt = jolt;
    this.origin = Float64Array.from(origin);
    this.unit = unit;
    this.margin = 1.1 * SPECULATIVE * unit;
    this.#interface = makeInterface(jolt);
    this.system = this.#interface.GetPhysicsSystem();
    this.#bodies = this.system.GetBodyInterfaceNoLock();
    this.vector = this.own(new jolt.Vec3(0, 0, 0));
    this.position = this.own(new jolt.RVec3(0, 0, 0));
    this.rotation = this.own(new jolt.Quat(0, 0, 0, 1));
    const [vector, position, rotation] = [this.vector, this.position, this.rotation].map((it) => jolt.getPointer(it));
    this.#addresses = { vector, position, rotation };
    this.system.SetGravity(this.vector);

    const physics = this.system.GetPhysicsSettings();
    // Agents begin deep in one another, and are driven back in on every step, so overlap is pushed out hard.
    physics.mBaumgarte = 0.4;
    physics.mPenetrationSlop = 0.002;
    physics.mSpeculativeContactDistance = SPECULATIVE;
    physics.mNumVelocitySteps = 6;
    physics.mNumPositionSteps = 4;
    // A contact from the cache would not pass through `#sink` again.
    physics.mUseBodyPairContactCache = false;
    // It is for sharing an island among threads, and scatters each ragdoll's joints through the solve.
    physics.mUseLargeIslandSplitter = false;
    physics.mAllowSleeping = false;
    this.system.SetPhysicsSettings(physics);

    const settings = this.own(new jolt.BodyCreationSettings());
    settings.mFriction = settings.mLinearDamping = settings.mAngularDamping = 0;
    settings.mMaxLinearVelocity = settings.mMaxAngularVelocity = 1e6;
    // Thin limbs would spin about their own length.
    settings.mInertiaMultiplier = 2;
    settings.mCollisionGroup.SetGroupFilter(this.#countingFilter());
    this.#settings = settings;
    this.system.SetContactListener(this.#countingListener());
  }

  /** It is destroyed with the world. */
  own<T>(object: T): T {
    this.#owned.push(object);
    return object;
  }

  /** Writes one of Jolt's vectors, whose fourth float repeats its third. */
  write(address: number, values: Float64Array, at: number): void {
    const heap = this.jolt.HEAPF32;
    const first = address >> 2;
    heap[first] = values[at];
    heap[first + 1] = values[at + 1];
    heap[first + 2] = heap[first + 3] = values[at + 2];
  }

  /** Sets `position` and `rotation` to a place in the world: three floats and then four. */
  aim(places: Float64Array, at: number): void {
    const heap = this.jolt.HEAPF32;
    const { position, rotation } = this.#addresses;
    for (let axis = 0; axis < 3; axis++) local[axis] = (places[at + axis] - this.origin[axis]) / this.unit;
    this.write(position, local, 0);
    for (let i = 0; i < 4; i++) heap[(rotation >> 2) + i] = places[at + 3 + i];
  }

  /** Gives a kinematic body the velocities that take it to where the world was last aimed. */
  carry({ address }: Body, seconds: number): void {
    this.jolt._emscripten_bind_Body_MoveKinematic_3(
      address,
      this.#addresses.position,
      this.#addresses.rotation,
      seconds,
    );
  }

  /** Three floats of units a second, and three of radians. */
  setVelocities({ address }: Body, velocities: Float64Array): void {
    const { vector } = this.#addresses;
    this.write(vector, velocities, 0);
    this.jolt._emscripten_bind_Body_SetLinearVelocity_1(address, vector);
    this.write(vector, velocities, 3);
    this.jolt._emscripten_bind_Body_SetAngularVelocity_1(address, vector);
  }

  /** A body's place in the world. */
  read({ address }: Body, out: Float64Array, at: number): void {
    const { jolt } = this;
    const heap = jolt.HEAPF32;
    const position = jolt._emscripten_bind_Body_GetPosition_0(address) >> 2;
    for (let i = 0; i < 3; i++) out[at + i] = this.origin[i] + this.unit * heap[position + i];
    const rotation = jolt._emscripten_bind_Body_GetRotation_0(address) >> 2;
    for (let i = 0; i < 4; i++) out[at + 3 + i] = heap[rotation + i];
  }

  /** Where it was last aimed, taking over the shape. One that is no `member` is of the set. */
  add(shape: Jolt.Shape, isDynamic: boolean, member?: Member, mass?: number): Body {
    const { jolt } = this;
    const settings = this.#settings;
    settings.SetShape(shape);
    shape.Release();
    if (this.system.GetNumBodies() >= CAPACITY.bodies)
      throw new Overflow(`${CAPACITY.bodies} bodies. Spread the agents out`);
    settings.mPosition = this.position;
    settings.mRotation = this.rotation;
    settings.mMotionType = isDynamic ? jolt.EMotionType_Dynamic : jolt.EMotionType_Kinematic;
    settings.mObjectLayer = isDynamic ? DYNAMIC : DRIVEN;
    // A mesh has no volume to work a mass out from.
    settings.mOverrideMassProperties = isDynamic
      ? jolt.EOverrideMassProperties_CalculateInertia
      : jolt.EOverrideMassProperties_MassAndInertiaProvided;
    this.vector.Set(1, 1, 1);
    settings.mMassPropertiesOverride.SetMassAndInertiaOfSolidBox(this.vector, mass ?? 1);
    const body = this.#bodies.CreateBody(settings);
    const [id, address] = [body.GetID(), jolt.getPointer(body)];
    const number = id.GetIndex();
    body.GetCollisionGroup().SetGroupID(member ? number : OF_THE_SET);
    this.#bodies.AddBody(id, jolt.EActivation_Activate);
    if (++this.#added % MOST_ADDED === 0) this.system.OptimizeBroadPhase();
    if (member) this.#members.set(address, member);
    return { address, number };
  }

  remove({ address }: Body): void {
    const id = this.jolt.wrapPointer(address, this.jolt.Body).GetID();
    this.#members.delete(address);
    this.#bodies.RemoveBody(id);
    this.#bodies.DestroyBody(id);
  }

  /** For the next step. Any part may meet the set, but two parts meet only if they are allowed to. */
  allow(a: Body, b: Body): void {
    this.#allowed.add(pairOf(a.number, b.number));
  }

  step(seconds: number): void {
    const { pairs, contacts } = CAPACITY;
    this.steps++;
    this.#pairs = this.#contacts = this.#added = 0;
    this.#interface.Step(seconds, 1);
    this.#allowed.clear();
    if (this.#pairs >= pairs) throw new Overflow(`${pairs} pairs of bodies. Spread the agents out`);
    if (this.#contacts >= contacts) throw new Overflow(`${contacts} contacts. Spread the agents out`);
    this.mostContacts = Math.max(this.mostContacts, this.#contacts);
  }

  destroy(): void {
    for (const object of [this.#interface, ...this.#owned]) this.jolt.destroy(object);
  }

  /**
   * Takes what a part may sink off a contact with the set, before Jolt makes a constraint of it. The normal leads out
   * of the first body, so `sign` turns it towards the part. Returns whether the two still touch.
   */
  #sink({ group, part }: Member, sign: 1 | -1, address: number): boolean {
    const manifold = this.jolt.wrapPointer(address, this.jolt.ContactManifold);
    const { mWorldSpaceNormal: normal, mRelativeContactPointsOn1: points } = manifold;
    const [x, y, z] = [normal.GetX(), normal.GetY(), normal.GetZ()];
    const sink = group.sinkOf(part, sign * x, sign * y, sign * z) / this.unit;
    for (let i = 0; i < points.size(); i++) {
      const point = points.at(i);
      point.Set(point.GetX() - sink * x, point.GetY() - sink * y, point.GetZ() - sink * z);
    }
    return manifold.mPenetrationDepth > sink;
  }

  /** Jolt asks it of every pair whose boxes meet. It is freed with the last body that has it. */
  #countingFilter(): Jolt.GroupFilter {
    const { HEAPU32, GroupFilterJS } = this.jolt;
    const filter = new GroupFilterJS();
    // A CollisionGroup is the filter's address, and then the group's id.
    filter.CanCollide = (a, b) => {
      const first = HEAPU32[(a >> 2) + 1];
      const second = HEAPU32[(b >> 2) + 1];
      const mayTouch = first === OF_THE_SET || second === OF_THE_SET || this.#allowed.has(pairOf(first, second));
      return mayTouch && ++this.#pairs > 0;
    };
    return filter;
  }

  #countingListener(): Jolt.ContactListener {
    const listener = this.own(new this.jolt.ContactListenerJS());
    listener.OnContactAdded = listener.OnContactPersisted = (a, b, manifold) => {
      const first = this.#members.get(a);
      const second = this.#members.get(b);
      this.#contacts++;
      if (!(first && second) && !this.#sink((first ?? second) as Member, first ? -1 : 1, manifold)) return;
      if (first) first.group.touchedOn = this.steps;
      if (second) second.group.touchedOn = this.steps;
    };
    const accept = this.jolt.ValidateResult_AcceptAllContactsForThisBodyPair;
    listener.OnContactValidate = () => accept;
    listener.OnContactRemoved = () => {};
    return listener;
  }
}

const local = new Float64Array(3);

const pairOf = (a: number, b: number) => (a < b ? (a << 15) | b : (b << 15) | a);

/** It takes over the filters, and frees them. */
function makeInterface(jolt: JoltModule): Jolt.JoltInterface {
  const { bodies, pairs, contacts } = CAPACITY;
  const pairFilter = new jolt.ObjectLayerPairFilterTable(2);
  pairFilter.EnableCollision(DYNAMIC, DYNAMIC);
  pairFilter.EnableCollision(DYNAMIC, DRIVEN);
  const layers = new jolt.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [DRIVEN, DYNAMIC]) {
    const broad = new jolt.BroadPhaseLayer(layer);
    layers.MapObjectToBroadPhaseLayer(layer, broad);
    jolt.destroy(broad);
  }
  const settings = new jolt.JoltSettings();
  settings.mMaxWorkerThreads = 0;
  settings.mMaxBodies = bodies;
  settings.mMaxBodyPairs = pairs;
  settings.mMaxContactConstraints = contacts;
  settings.mObjectLayerPairFilter = pairFilter;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairFilter, 2);
  const made = new jolt.JoltInterface(settings);
  jolt.destroy(settings);
  return made;
}
