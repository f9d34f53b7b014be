{ dialect(python) }
p(1). p(2). # a comment
!a.
+!a <- -+p(X + 1); ?q(Y); .wait("+p(_)", 100); for (.range(2, I)) { .concat(a, I, S); .print(S, 1 < I < 3) }; .go(1).
+?q(1) <- !!a.
+!.go(X) : .near(X) <- .abolish(p(_)).
.near(X) :- X div 2 == 0.
