// English and Dutch auctions. The auctioneer calls one price after another, as cfp lot(ITEM, PRICE), and each bidder
// answers propose or refuse. An English price rises until one bidder is left. A Dutch price falls until one proposes.
//
//   { include("muss/auction.asl") }
//   +!sell <- !auction_english(sword, [start(10), step(5)], Result); .print(Result).     // done(bob, 25)
//
//   auction_limit(sword, 40).
//   +auction_won(Item, Price)[source(Seller)] <- .print("I owe ", Seller, " ", Price).

{ include("muss/bidding.asl") }
{ include("muss/serving.asl") }

// The auctioneer

+!auction_english(Item, Options, Result)
   :  muss_option(start(Start), Options, start(0))
   <- !muss_open_sale('fipa-auction-english', Item, Options, Sale);
      !muss_raise(Sale, Start, [], Result).

+!auction_dutch(Item, Options, Result)
   :  .member(start(Start), Options) & muss_option(reserve(Reserve), Options, reserve(0))
   <- !muss_open_sale('fipa-auction-dutch', Item, Options, Sale);
      !muss_lower(Sale, Start, Reserve, Result).

+!muss_open_sale(Protocol, Item, Options, sale(About, Item, Step, Wait))
   :  muss_option(step(Step), Options, step(1)) & muss_option(wait(Wait), Options, wait(10))
   <- Step > 0;
      !muss_begin(Protocol, About).

// Earlier has the bids at the price before this one.
+!muss_raise(Sale, Price, Earlier, Result)
   :  Sale = sale(About, Item, Step, Wait)
   <- !muss_call(About, lot(Item, Price), Wait, Bids);
      if (Bids = [_, _ | _]) { !muss_raise(Sale, Price + Step, Bids, Result) }
      elif (Bids = [_]) { !muss_sell(Sale, Price, Bids, Result) }
      elif (Earlier = [Leader | _]) { !muss_sell(Sale, Price - Step, [Leader], Result) }
      else { !muss_close_sale(Sale, Price, failed(no_bids, []), Result) }.

+!muss_lower(Sale, Price, Reserve, Result)
   :  Sale = sale(About, Item, Step, Wait)
   <- !muss_call(About, lot(Item, Price), Wait, Bids);
      if (Bids \== []) { !muss_sell(Sale, Price, Bids, Result) }
      elif (Price - Step >= Reserve) { !muss_lower(Sale, Price - Step, Reserve, Result) }
      else { !muss_close_sale(Sale, Price, failed(no_bids, []), Result) }.

+!muss_sell(Sale, Price, Bids, Result)
   :  Sale = sale(About, Item, _, Wait)
   <- !muss_award(About, lot(Item, Price), Bids, Wait, Outcome);
      !muss_close_sale(Sale, Price, Outcome, Result).

+!muss_close_sale(sale(About, Item, _, _), Price, done(Winner, _), done(Winner, Price))
   <- !muss_say(inform, side, About, sold(Item, Winner, Price)).
+!muss_close_sale(sale(About, Item, _, _), _, Failure, Failure)
   <- !muss_say(inform, side, About, unsold(Item)).

// The bidder

muss_is_auction(about(_, Protocol)) :- .member(Protocol, ['fipa-auction-english', 'fipa-auction-dutch']).

+muss_heard(cfp, From, About, _, lot(Item, Price))
   :  muss_is_auction(About)
   <- if (auction_limit(Item, Limit) & Price <= Limit) { !muss_say(propose, From, About, lot(Item, Price)) }
      else { !muss_say(refuse, From, About, lot(Item, Price)) }.

+muss_heard(accept_proposal, From, About, Deadline, lot(Item, Price))
   :  muss_is_auction(About) & muss_is_new_task(From, About, Deadline)
   <- !muss_take_task(From, About, Deadline);
      !muss_conclude(inform, From, About, lot(Item, Price));
      ++auction_won(Item, Price)[source(From)].
