// One agent asks another to do something: request, then refuse or agree, then inform or failure.
//
//   { include("muss/request.asl") }
//   +!resupply <- !request_ask(bob, ammo, Result); .print(Result).     // done(bob, ammo(100))
//   +!request_serve(ammo, ammo(Rounds)) : self(_)[ammo(Rounds)].

{ include("muss/serving.asl") }

+!request_ask(To, Term, Result) <- !request_ask(To, Term, [], Result).

+!request_ask(To, Term, Options, Result)
   :  muss_option(seconds(Seconds), Options, seconds(30))
   <- !muss_begin('fipa-request', About);
      !muss_ask(request, To, About, Term, Seconds, Result).

+muss_heard(request, From, About, Deadline, Term)
   :  About = about(_, 'fipa-request') & muss_is_new_task(From, About, Deadline)
   <- !muss_take_task(From, About, Deadline);
      !muss_start_work(request_serve(Term, _), From, About, Deadline);
      !!muss_agree(From, About, Term).

// Work that ends in the decision that began it needs no "agree".
+!muss_agree(From, About, Term)
   <- .wait(1);
      if (not muss_last_word(From, About, _, _)) { !muss_say(agree, From, About, Term) }.
