// A medic is a soldier who leaves health packs at each stop, and at its own feet when it is badly hurt.

+!serve <- .cure.

+health(Left) : threshold_health(Low) & Left < Low <- .cure.
