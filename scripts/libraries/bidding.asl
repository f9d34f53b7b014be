// A call for proposals, which the contract net and the auctions share: cfp to the whole side, then propose or refuse
// from each bidder, then accept-proposal to one and reject-proposal to the rest.
//
// A call closes when every known bidder has answered, or at its deadline. At first the whole roster counts as bidders.
// One that lets a call pass is not waited for again, until it answers another.

{ include("muss/conversation.asl") }

muss_last_number(Number, Number) :- .number(Number).
muss_last_number([First | Rest], Number) :- .reverse([First | Rest], [Number | _]) & .number(Number).
muss_last_number(Term, Number) :- .literal(Term) & Term =.. [_, Arguments, _] & muss_last_number(Arguments, Number).

// An auction's rounds share one conversation, so an answer that names another price is a late one.
muss_answers(Act, _, Term, cfp, _, Call)
   :- .member(Act, [propose, refuse]) & not (Call = lot(_, Price) & Term = lot(_, Other) & Other \== Price).

muss_is_answered(Id) :- muss_call(Id, Protocol) & muss_bidder(Protocol, _)
   & not (muss_bidder(Protocol, Name) & not muss_answer(Id, Name, _, _)).

// Bids is a list of bid(Amount, Name): the lowest amount first, and then by name.
+!muss_call(about(Id, Protocol), Term, Seconds, Bids)
   <- !muss_guess_bidders(Protocol);
      +muss_call(Id, Protocol);
      !muss_keep_asking(cfp, side, about(Id, Protocol), Term, Seconds);
      -muss_call(Id, Protocol);
      for (muss_bidder(Protocol, Name) & not muss_answer(Id, Name, _, _)) { -muss_bidder(Protocol, Name) };
      for (muss_answer(Id, Name, _, _)) { +muss_bidder(Protocol, Name) };
      .setof(bid(Amount, Name), muss_answer(Id, Name, propose, Offer) & muss_last_number(Offer, Amount), Bids);
      .abolish(muss_answer(Id, _, _, _)).

// A roster of more than 32 is not taken for bidders, and the first call then runs to its deadline.
+!muss_guess_bidders(Protocol)
   :  not muss_bidder(Protocol, _) & .all_names(Names) & .length(Names) <= 32 & .my_name(Me)
   <- for (.member(Name, Names) & Name \== Me) { +muss_bidder(Protocol, Name) }.
+!muss_guess_bidders(_).

// Accepts the first bid, and rejects the others.
+!muss_award(About, Term, [bid(_, Winner) | Others], Seconds, Result)
   <- for (.member(bid(_, Loser), Others)) { !muss_say(reject_proposal, Loser, About, Term) };
      !muss_ask(accept_proposal, Winner, About, Term, Seconds, Result).
