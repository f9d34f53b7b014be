// Your team's brain, in AgentSpeak. docs/agentspeak.md lists every belief and action.
//
// Facts are beliefs, and goals are actions that end when they are done or have failed.

!start.

+!start
   <- .tactics([lead_target, spare_friends]);   // There are more: try adding dodge.
      .news([enemy]);                           // Tells the others of each enemy on sight.
      !fight_on.

// A short wait ends at the next decision.
+!fight_on <- !choose; .wait(1); !fight_on.

// The first plan whose context holds is chosen. .pursue sets a goal, and does not wait for its end.
+!choose : not health_ok & item(health) <- .pursue(seek_health).
+!choose : not ammo_ok                  <- .pursue(seek_ammo).
+!choose : danger                       <- .pursue(attack_far).
+!choose                                <- .pursue(seek_enemy).
