!a. !b(1). !c[hard_deadline(600)].
@one[atomic] +!a <- !!b(2); .suspend(b(_)); .resume(b(1)); .at("now +1 s", {+late}); walk; .drop_desire(b(2)).
+!b(X) <- .wait({+late}, 700, T); .intention(I, S, Stack, current); .succeed_goal(c); .fail_goal(b(_)); .suspend.
-!b(X)[error(E) | Rest] : .desire(c) <- .drop_all_events; .drop_intention; !b(X).
+!c <- for (.range(I, 1, 3)) { while (not late) { .wait(late | danger, 100, _) } }; .drop_all_desires.
+danger <- .signal({+!c}); .drop_all_intentions; .current_intention(C); .drop_event(c).
