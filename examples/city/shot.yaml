# A million agents: 1,000 blocks of 12 kinds, each kind simulated once, with cafes, speech bubbles, cars and flyers.
# Run it with: crowdfarm run shot.yaml --out out
specVersion: 1
show: demo
sequence: sq030
shot: sq030_0010
frames: 1001-1048
fps: 24
seed: 5

# For a shot from the air, which simulates nothing again, take a focalLength of 35, and
#   keys: [{ frame: 1001, position: [-130, 170, 1330], lookAt: [0, 0, 1060] }]
camera:
  resolution: [1920, 1080]
  focalLength: 24
  keys:
    - { frame: 1001, position: [51, 2.6, 837.5], lookAt: [11, 6, 836] }
    - { frame: 1048, position: [49.5, 2.7, 837.5], lookAt: [9.5, 6, 836.5] }

set:
  - { name: roads, box: [4000, 0.2, 2500], position: [0, -0.24, 0], color: "#45464a" }

curves:
  - { name: streets, asset: ./lanes.obj }

characters:
  citizen: { asset: "builtin:human", cast: { count: 36 } }
  driver: { asset: "builtin:human" }
  bubble: { asset: "builtin:bubble" }
  cup: { asset: "builtin:cup" }
  car: { asset: "builtin:car" }
  bus: { asset: "builtin:bus" }
  truck: { asset: "builtin:truck" }
  trailer: { asset: "builtin:trailer" }
  drone: { asset: "builtin:drone" }
  barge: { asset: "builtin:barge" }
  sign: { asset: "builtin:sign" }
  cube: { asset: "builtin:cube" }

elements:
  - name: cafe
    frames: 1-160
    set: [{ name: tables, asset: ./models/cafe.obj }]
    hull: []
    layers:
      - name: guests
        solver: stadium
        characters: [citizen]
        clips: { sit: 2, sit_talk: 2, sit_fidget: 1 }
        asset: ./seats.csv
        count: 20
        spawn:
          - { characters: [cup], joint: rightHand, position: [-0.02, -0.08, 0.03], upright: true, share: 0.5 }
          - &speech {
              characters: [bubble],
              joint: head,
              position: [0, 0.3, 0],
              upright: true,
              with: [sit_talk],
              share: 0.4,
            }

  - &block
    name: bank
    frames: 1-160
    set:
      - { name: building, asset: ./models/bank.obj }
      - &street { name: street, asset: ./models/street.obj }
      - &paint { name: paint, asset: ./models/paint.obj }
    hull: [building]
    layers:
      - &walkers
        name: walkers
        solver: walk
        characters: [citizen]
        count: 1000
        area: { size: [82, 82] }
        groups: { talk: 0.25 }
        spawn: [{ <<: *speech, with: [talk] }]
    spawn:
      - { element: cafe, position: [-8.3, 0.6, 28] }
      - { element: cafe, position: [8.3, 0.6, 28], rotation: [0, 180, 0] }

  - <<: *block
    name: beacon
    set: [{ name: building, asset: ./models/beacon.obj }, *street, *paint]
    layers: [{ <<: *walkers, count: 1080 }]
  - <<: *block
    name: depot
    set: [{ name: building, asset: ./models/depot.obj }, *street, *paint]
    layers: [{ <<: *walkers, count: 860 }]
  - <<: *block
    name: exchange
    set: [{ name: building, asset: ./models/exchange.obj }, *street, *paint]
    layers: [{ <<: *walkers, count: 1060 }]
  - <<: *block
    name: flats
    set: [{ name: building, asset: ./models/flats.obj }, *street, *paint]
    layers: [{ <<: *walkers, count: 940 }]
  - <<: *block
    name: gallery
    set: [{ name: building, asset: ./models/gallery.obj }, *street, *paint]
    layers: [{ <<: *walkers, count: 1020 }]
  - <<: *block
    name: hotel
    set: [{ name: building, asset: ./models/hotel.obj }, *street, *paint]
    layers: [{ <<: *walkers, count: 980 }]
  - <<: *block
    name: library
    set: [{ name: building, asset: ./models/library.obj }, *street, *paint]
    layers: [{ <<: *walkers, count: 960 }]
  - <<: *block
    name: market
    set: [{ name: building, asset: ./models/market.obj }, *street, *paint]
    layers: [{ <<: *walkers, count: 1120 }]
  - <<: *block
    name: needle
    set: [{ name: building, asset: ./models/needle.obj }, *street, *paint]
    layers: [{ <<: *walkers, count: 1040 }]
  - <<: *block
    name: studio
    set: [{ name: building, asset: ./models/studio.obj }, *street, *paint]
    layers: [{ <<: *walkers, count: 920 }]
  - <<: *block
    name: ziggurat
    set: [{ name: building, asset: ./models/ziggurat.obj }, *street, *paint]
    layers: [{ <<: *walkers, count: 1000 }]

layers:
  # The table names no elements, so each row draws one.
  - name: blocks
    solver: place
    asset: ./blocks.csv
    elements: [bank, beacon, depot, exchange, flats, gallery, hotel, library, market, needle, studio, ziggurat]

  - name: cars
    solver: traffic
    characters: { car: 16, bus: 1, truck: 2 }
    lanes: streets
    count: 9000
    tow: { truck: 6.6 }
    spawn:
      - { characters: [driver], clips: [sit], joint: seat1, within: 150, from: [car] }
      - { characters: [citizen], clips: [sit, sit_talk], joint: "seat*", share: 0.7, within: 150, from: [bus] }
      - { characters: [trailer], clips: [drive], behind: 7.2, from: [truck], minPx: 0.5 }

  - name: flyers
    solver: flyers
    characters: [drone, barge]
    buildings: blocks
    count: 8000
    followers: { share: 0.1, characters: [barge] }
    spawn:
      - { characters: [cube], behind: 2.6, count: 4, scale: 0.55, position: [0, 0.4, 0], share: 0.4, from: [drone] }
      - { characters: [sign], joint: body, position: [0, 2.6, 0], rotation: [0, 90, 0], from: [barge] }
