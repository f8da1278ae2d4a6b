import type { Floats } from "@crowdfarm/geometry";
import type { Jolt, JoltModule } from "./jolt.ts";

/** Jolt's heap is fixed at 128 MB. These fit in it, and it drops whatever is over them without a word. */
export const CAPACITY = { bodies: 32_000, pairs: 200_000, contacts: 16_000 };

/** Thrown before any result is kept that a dropped contact could have changed. */
export class Overflow extends Error {}

/** Kinematic bodies and the set lie in a layer that does not collide with itself. */
const [DRIVEN, DYNAMIC] = [0, 1];

/** Bodies that belong together, and never collide with one another. */
export interface Group {
  /** The last step in which one of them had a contact. */
  touchedOn: number;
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
  readonly #groups = new Map<number, Group>();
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

  /** Where it was last aimed. Bodies with one `groupId` pass through one another. */
  add(shape: Jolt.Shape, isDynamic: boolean, groupId: number, group?: Group, mass?: number): Jolt.Body {
    const { jolt } = this;
    const settings = this.#settings;
    if (this.system.GetNumBodies() >= CAPACITY.bodies) throw new Overflow(`${CAPACITY.bodies} bodies`);
    settings.SetShape(shape);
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
    if (group) this.#groups.set(jolt.getPointer(body), group);
    return body;
  }

  remove(body: Jolt.Body): void {
    this.#groups.delete(this.jolt.getPointer(body));
    this.#bodies.RemoveBody(body.GetID());
    this.#bodies.DestroyBody(body.GetID());
  }

  step(seconds: number): void {
    const { pairs, contacts } = CAPACITY;
    this.steps++;
    this.#pairs = this.#contacts = 0;
    this.#interface.Step(seconds, 1);
    if (this.#pairs >= pairs) throw new Overflow(`${pairs} pairs of bodies`);
    if (this.#contacts >= contacts) throw new Overflow(`${contacts} contacts`);
    this.mostContacts = Math.max(this.mostContacts, this.#contacts);
  }

  destroy(): void {
    for (const object of [this.#interface, ...this.#owned]) this.jolt.destroy(object);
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
    const touch = (body: number) => {
      const group = this.#groups.get(body);
      if (group) group.touchedOn = this.steps;
    };
    listener.OnContactAdded = listener.OnContactPersisted = (a, b) => {
      this.#contacts++;
      touch(a);
      touch(b);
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
