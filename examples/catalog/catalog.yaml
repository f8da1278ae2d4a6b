# Forty townspeople with ten clips each, and an inventory to review them by:
#   crowdfarm run examples/catalog/catalog.yaml --out out/catalog
show: demo
catalog: townspeople
characters:
  mayor: { asset: builtin:human, recipe: { height: 1.9 } }
  local: { asset: builtin:human, cast: { count: 39 } }
clips:
  idle: idle
  walk: walk
  run: run
  cheer: cheer
  clap: clap
  wave: wave
  talk: talk
  sit: sit
  rise: stand_up
  crawl: crawl
