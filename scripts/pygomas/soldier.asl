// What every rank does when the game file gives it no plans. Allies (team 100) fetch the flag, and the axis guards it.

+flag(Place) : team(100) <- !walk(Place).
+flag(Place) <- !take_post.

+flag_taken : base(Home) <- !walk(Home).

// A flag that lies on the ground is fetched, wherever it was dropped.
+packs_in_fov(Number, 1003, Angle, Distance, Health, Place) : team(100) & not flag_taken & not bound_for(Place)
  <- !walk(Place).

+enemies_in_fov(Number, Class, Angle, Distance, Health, Place) : ammo(Rounds) & Rounds > 0 <- .shoot(1, Place).

// The belief goes, so that a second visit to the same place is news too.
+target_reached(Place) <- -target_reached(Place); !serve; !move_on(Place).

+!move_on(Here) : flag_taken.
+!move_on(Here) : team(200) <- !take_post.
// An ally who finds no flag walks the way that its carrier takes, there and back.
+!move_on(Here) : flag(Here) & base(Home) <- !walk(Home).
+!move_on(Here) : flag(Place) <- !walk(Place).

+!take_post : flag(Place) <- .create_control_points(Place, 20, 1, Posts); .nth(0, Posts, Post); !walk(Post).

+!walk(Place) <- .abolish(bound_for(_)); +bound_for(Place); .goto(Place).

// A rank with something to give has an earlier plan for this.
+!serve.
