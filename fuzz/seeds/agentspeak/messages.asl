p(1). q(X) :- p(X).
!a.
+!a <- .send(bob, tell, [p(2), ~r[s]]); .send([bob], askAll, p(_), L, 900); .send(bob, askOne, t(_), A);
   .send(bob, tellHow, { @l +!h(X) : p(X) <- .print(X) }); .send(bob, achieve, h(1)); .send(bob, askHow, {+!h(_)}, P);
   .send(bob, untellHow, l); .broadcast(untell, p(2)); .send(bob, unachieve, h(_)); .send(bob, cfp[id(1)], x).
+?t(X) <- X = 3; .add_plan("+!k <- .list_plans"); .relevant_rules(q(_), [R]); +R; B = { !k; -+p(5) }; B.
+!kqml_received(S, cfp, C, Id) <- .term2string(T, "f(X, [1|X])"); T =.. U; .printf("%5.2f %s", 1, U).
+X[source(self)] <- .type(X, K); .substring("a", X, I); .sublist(S, [1, 2]); .replace(X, a, b, Y); .belief(X).
