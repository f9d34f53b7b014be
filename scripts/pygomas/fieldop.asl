// A field op is a soldier who leaves ammunition at each stop, and at its own feet when it runs low.

+!serve <- .reload.

+ammo(Left) : threshold_ammo(Low) & Left < Low <- .reload.
