import type { Floats } from "@crowdfarm/geometry";
import type { Jolt, JoltModule } from "./jolt.ts";

/** Jolt's heap is fixed at 128 MB. These fit in it, and it drops whatever is over them without a word. */
export const CAPACITY = { bodies: 32_000, pairs: 200_000, contacts: 16_000, triangles: 150_000 };

/** Thrown before any result is kept that a dropped contact could have changed. */
export class Overflow extends Error {}

/** Kinematic bodies and the set lie in a layer that does not collide with itself. */
const [DRIVEN, DYNAMIC] = [0, 1];

/** Bodies that belong together, and never collide with one another. */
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
  readonly origin: Floats;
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
  #pairs = 0;
  #contacts = 0;

  constructor(jolt: JoltModule, origin: Floats, unit: number) {
    this.jolt = jolt;
    this.origin = origin;
    this.unit = unit;
    this.#interface = makeInterface(jolt);
    this.system = this.#interface.GetPhysicsSystem();
    this.#bodies = this.system.GetBodyInterfaceNoLock();
    this.vector = this.own(new jolt.Vec3(0, 0, 0));
    this.position = this.own(new jolt.RVec3(0, 0, 0));
    this.rotation = this.own(new jolt.Quat(0, 0, 0, 1));
    this.system.SetGravity(this.vector);

    const physics = this.system.GetPhysicsSettings();
    // Agents begin deep in one another, and are driven back in on every step, so overlap is pushed out hard.
    physics.mBaumgarte = 0.4;
    physics.mPenetrationSlop = 0.002;
    physics.mSpeculativeContactDistance = 0.02;
    physics.mNumVelocitySteps = 6;
    physics.mNumPositionSteps = 4;
    // A contact from the cache would not pass through `#sink` again.
    physics.mUseBodyPairContactCache = false;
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

  /** Sets `position` and `rotation` to a place in the world: three floats and then four. */
  aim(places: Floats, at: number): void {
    const { origin, unit } = this;
    const [x, y, z] = [places[at] - origin[0], places[at + 1] - origin[1], places[at + 2] - origin[2]];
    this.position.Set(x / unit, y / unit, z / unit);
    this.rotation.Set(places[at + 3], places[at + 4], places[at + 5], places[at + 6]);
  }

  /** A body's place in the world. */
  read(body: Jolt.Body, out: Floats, at: number): void {
    const { HEAPF32, getPointer } = this.jolt;
    const position = getPointer(body.GetPosition()) / 4;
    for (let i = 0; i < 3; i++) out[at + i] = this.origin[i] + this.unit * HEAPF32[position + i];
    const rotation = getPointer(body.GetRotation()) / 4;
    for (let i = 0; i < 4; i++) out[at + 3 + i] = HEAPF32[rotation + i];
  }

  /** Where it was last aimed, taking over the shape. Bodies with one `groupId` pass through one another. */
  add(shape: Jolt.Shape, isDynamic: boolean, groupId: number, member?: Member, mass?: number): Jolt.Body {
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
    settings.mCollisionGroup.SetGroupID(groupId);
    // A mesh has no volume to work a mass out from.
    settings.mOverrideMassProperties = isDynamic
      ? jolt.EOverrideMassProperties_CalculateInertia
      : jolt.EOverrideMassProperties_MassAndInertiaProvided;
    this.vector.Set(1, 1, 1);
    settings.mMassPropertiesOverride.SetMassAndInertiaOfSolidBox(this.vector, mass ?? 1);
    const body = this.#bodies.CreateBody(settings);
    this.#bodies.AddBody(body.GetID(), jolt.EActivation_Activate);
    if (member) this.#members.set(jolt.getPointer(body), member);
    return body;
  }

  remove(body: Jolt.Body): void {
    this.#members.delete(this.jolt.getPointer(body));
    this.#bodies.RemoveBody(body.GetID());
    this.#bodies.DestroyBody(body.GetID());
  }

  step(seconds: number): void {
    const { pairs, contacts } = CAPACITY;
    this.steps++;
    this.#pairs = this.#contacts = 0;
    this.#interface.Step(seconds, 1);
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
    filter.CanCollide = (a, b) => HEAPU32[a / 4 + 1] !== HEAPU32[b / 4 + 1] && ++this.#pairs > 0;
    return filter;
  }

  #countingListener(): Jolt.ContactListener {
    const listener = this.own(new this.jolt.ContactListenerJS());
    listener.OnContactAdded = listener.OnContactPersisted = (a, b, manifold) => {
      const [first, second] = [this.#members.get(a), this.#members.get(b)];
      this.#contacts++;
      if (!(first && second) && !this.#sink((first ?? second) as Member, first ? -1 : 1, manifold)) return;
      if (first) first.group.touchedOn = this.steps;
      if (second) second.group.touchedOn = this.steps;
    };
    listener.OnContactValidate = () => this.jolt.ValidateResult_AcceptAllContactsForThisBodyPair;
    listener.OnContactRemoved = () => {};
    return listener;
  }
}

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
