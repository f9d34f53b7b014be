# Luau, and what muss gives to a scenario.
base: luau
globals:
  params:
    property: full-write
