// The contract net. A manager calls for bids on each job, and awards it to the cheapest: cfp, then propose or refuse,
// then accept-proposal or reject-proposal, then inform or failure.
//
//   { include("muss/contract_net.asl") }
//   +!manage <- !contract_net_announce(job(3, 4), Result); .print(Result).     // done(bob, job(3, 4))
//
//   contract_net_cost(job(X, Z), Metres) :- .path_length(X, Z, Metres).
//   +!contract_net_work(job(X, Z), _) <- go_to(X, Z).

{ include("muss/bidding.asl") }
{ include("muss/serving.asl") }

// The manager

+!contract_net_announce(Term, Result) <- !contract_net_announce(Term, [], Result).

// A call takes at most `wait`. The manager goes on calling for `seconds`, and the winner has as long for the work.
+!contract_net_announce(Term, Options, Result)
   :  muss_option(seconds(Seconds), Options, seconds(60)) & muss_option(wait(Wait), Options, wait(5)) & muss_now(Now)
   <- !muss_offer(job(Term, Seconds, Wait, Now + Seconds), Result).

+!muss_offer(Job, Result)
   :  Job = job(Term, Seconds, Wait, _)
   <- !muss_begin('fipa-contract-net', About);
      !muss_call_in_turn(About, Term, Wait, Bids);
      if (Bids == []) {
         !muss_offer_again(Job, Result)
      } else {
         !muss_award(About, Term, Bids, Seconds, Outcome);
         // Only "busy" proves that the job was not begun. After silence it may have been done, so nobody else gets it.
         if (Outcome == failed(failure, busy)) { !muss_offer_again(Job, Result) } else { Result = Outcome }
      }.

// It holds one call at a time, so that a bidder is not awarded two jobs at once. It pauses after a call with no bids.
+!muss_call_in_turn(About, Term, Wait, Bids)
   <- +>muss_in_line(About);
      !muss_await_turn(About);
      !muss_call(About, Term, Wait, Bids);
      if (Bids == []) { .wait(1000) };
      -muss_in_line(About).

// A job whose intention has been dropped holds up no other.
+!muss_await_turn(About)
   :  muss_in_line(First)
   <- if (First \== About) {
         // The pause lets the award of the job before go out first.
         if (.desire(muss_call_in_turn(First, _, _, _))) { .wait({-muss_in_line(First)}, 1000, _); .wait(1) }
         else { -muss_in_line(First) };
         !muss_await_turn(About)
      }.

+!muss_offer_again(Job, Result) : Job = job(_, _, _, Limit) & muss_now(Now) & Now < Limit <- !muss_offer(Job, Result).
+!muss_offer_again(_, failed(no_bids, [])).

// The bidder. It does one job at a time, and refuses calls meanwhile.

muss_is_busy :- .desire(muss_work(contract_net_work(_, _), _, _)).

+muss_heard(cfp, From, About, _, Term)
   :  About = about(_, 'fipa-contract-net')
   <- if (not muss_is_busy & contract_net_cost(Term, Cost)) { !muss_say(propose, From, About, cost(Cost)) }
      else { !muss_say(refuse, From, About, Term) }.

+muss_heard(accept_proposal, From, About, Deadline, Term)
   :  About = about(_, 'fipa-contract-net') & muss_is_new_task(From, About, Deadline)
   <- !muss_take_task(From, About, Deadline);
      if (muss_is_busy) { !muss_conclude(failure, From, About, busy) }
      else { !muss_start_work(contract_net_work(Term, _), From, About, Deadline) }.
