// Each goal tries some standard actions, and prints its error if it fails.
p(1). p(2). p(3). e(a,b). e(b,c). cnt(0). v("x"). neg(-3). half(1/2).
path(X,Y) :- e(X,Y).
path(X,Y) :- e(X,Z) & path(Z,Y).
any(_).
!t(1). 
+!t(N) : N <= 40 <- !c(N); !t(N+1).
+!t(_).
-!c(N)[error(E)] <- .print(N, " failed ", E).
+!c(1) <- .findall(Y, path(a,Y), L); .print(L); ?half(H); .print(H); +>p(9); +<p(0); .findall(X,p(X),M); .print(M).
+!c(2) <- .nth(-1,[a],X); .print(X).
+!c(3) <- .min([3,a,"s",[1],f(1)],X); .max([3,a,"s",[1],f(1)],Y); .sort([b,f(2),f(1,1),g,"z",[2],[1,5],[],3,a(1),~a],S); .print(X,Y,S).
+!c(4) <- .length(abc,N); .print(N).
+!c(5) <- X = 3; X > 5.
+!c(6) <- ?nothing(_).
+!c(7) <- .concat([a],b,X); .print(X).
+!c(8) <- .term2string(T,"f(a,1+2)"); .print(T); .term2string(g("s",[1]),S); .print(S); .findall(P,.substring("a","banana",P),Ps); .print(Ps); .substring(Z,"banana",2,4); .print(Z).
+!c(9) <- +q(1)[a]; +q(1)[b]; ?q(1)[A,B]; .findall(q(X)[C],q(X)[C],L); .print(L); -q(1)[a]; .count(q(_),N); .print(N).
+!c(10) <- .abolish(p(_)); .count(p(_),N); .print(N); -+new(1); ?new(K); .print(K).
+!c(11) <- while (cnt(C) & C < 3) { -+cnt(C+1); .print(C) }; .print(done).
+!c(12) <- .delete(a,[a,b,a],L); .delete(0,2,[a,b,c],M); .delete(f(_),[f(1),g,f(2)],N); .print(L,M,N); .delete(5,[a],O); .print(O).
+!c(13) <- .print(10/4, " ", 1/3, " ", 100000000*100000000, " ", 2**-1, " ", 5 mod -3, " ", 0.1+0.2, " ", 1e7+0.5, " ", -0).
+!c(14) <- .member(X,foo); .print(X).
+!c(15) <- .union([b,a],[c],U); .difference([a,b],[b],D); .setof(X,.member(X,[c,a,c]),S); .print(U,D,S); .reverse([],R); .print(R).
+!c(16) <- .upper_case("abC",U); .lower_case(aBC,L); .replace("a-b","-","+",R); .print(U,L,R).
+!c(17) <- [A,B|T] = [1,2,3,4]; .print(A,B,T); X = [0|T]; .print(X); .length(X,N); .print(N).
+!c(18) <- if (not any(1)) { .print(no) } else { .print(yes) }; if (X \== Y) { .print(diff) }; if (1 == 1.0) { .print(same) }.
+!c(19) <- .wait(false, 10).
+!c(20) <- .wait(false, 10, T); .print(ok).
+!c(21) <- f(1,2) =.. L; .print(L); X =.. [g,[a],[b]]; .print(X); ~h(1) =.. [F,_,_]; .print(F).
+!c(22) <- .add_plan("+!z(X) <- .print(z,X)."); !z(1); .add_plan({@k +!z(X) <- .print(k,X)}, self, begin); !z(2); .remove_plan(k); !z(3).
+!c(23) <- .count(e(_,_) & path(a,_), N); .print(N); .print(.count(e(_,_)) + 1); .print(math.max(1,2), math.min([4,3]), math.floor(-0.5), math.pi).
+!c(24) <- .eval(X, e(a,b)); .eval(Y, e(z,z)); .print(X,Y).
+!c(25) <- A = a; X = A + 1; .print(X).
+!c(26) <- !!side; .print(first); .print(second); .print(third); .wait(50).
+!side <- .print(side).
+!c(27) <- .range(X,5,1,-2); .print(X); for (.range(I,3,1,-1)) { .print(I) }.
+!c(28) <- .sort([], S); .max([], M).
+!c(29) <- +r(1)[source(bob)]; -r(1); .count(r(_),N); .print(N); -r(_)[source(_)]; .count(r(_),M); .print(M).
+!c(30) <- .string("a"); .structure(f(a)); .print(ok).
+!c(31) <- .nth(I,[a,b,a],a); .print(I); .nth(1,"hey",C); .print(C).
+!c(32) <- .desire(t(N)); .print(N); .findall(G, .intend(G), L); .print(L).
+!c(33) <- X = "a"; Y = f(X); .print(Y); .concat(1,2,Z); .print(Z); .concat("a",[1,2],W); .print(W).
+!c(34) <- ?v(X) & neg(Y); .print(X,Y).
+!c(35) <- .add_annot(a,b,X); .print(X); .add_annot([a,b(1)],c,Y); .print(Y); A[B] = f[g]; .print(A,B).
+!c(36) <- +u(X); .count(u(_),N); .print(N).
+!c(37) <- .empty([]); .empty(""); .print(math.std_dev([1,2,3,4]), " ", math.median([3,1,2,4]), " ", math.log(10), " ", math.sum([])).
+!c(38) <- .fail_goal(nothing); .succeed_goal(nothing); .drop_desire(nothing); .print(fine).
+!c(39) <- .asserta(w(1)); .assertz(w(2)); .asserta(w(0)); .findall(X,w(X),L); .print(L).
+!c(40) <- false.
