// pyGOMAS's actions. Each returns at once, and leaves an order for the game.

pygomas_orders([]).
pygomas_trip(0, nowhere).
pygomas_heading(0, 0).
pygomas_calls(0).

// The middle of the place's cell is asked, since the mind's map keeps clear of walls.
pygomas_can_walk(X, Z) :-
  game(start, [_, _, _, _, _, _, Columns, Rows])
  & X >= 0 & Z >= 0 & X < 8 * Columns & Z < 8 * Rows
  & .can_stand(8 * math.floor(X / 8) + 4 - 4 * Columns, 8 * math.floor(Z / 8) + 4 - 4 * Rows).

+!.goto([X, Y, Z]) : pygomas_can_walk(X, Z) <-
  -pygomas_trip(Last, _);
  +pygomas_trip(Last + 1, [X, Y, Z]);
  !pygomas_order(walk(Last + 1, X, Z));
  !pygomas_set(destination([X, Y, Z]));
  if (not velocity(_)) { !pygomas_set(velocity([0, 0, 0])) };
  if (not heading(_) & pygomas_heading(AlongX, AlongZ)) { !pygomas_set(heading([AlongX, 0, AlongZ])) }.
+!.goto([X, Y, Z]) <- .print(".goto: nobody can walk to", [X, Y, Z]).

+!.stop <- !pygomas_order(stop).

+!.turn(Angle) : pygomas_heading(0, 0) <- !pygomas_face(math.atan2(math.random, math.random) + Angle).
+!.turn(Angle) : pygomas_heading(X, Z) <- !pygomas_face(math.atan2(Z, X) + Angle).

+!.look_at([X, _, Z]) : pygomas_body([OwnX, OwnZ, _, _]) <-
  if ([X, Z] \== [OwnX, OwnZ]) { !pygomas_face(math.atan2(Z - OwnZ, X - OwnX)) }.

+!pygomas_face(Angle) <-
  X = math.cos(Angle);
  Z = math.sin(Angle);
  -+pygomas_heading(X, Z);
  !pygomas_order(face(Angle));
  !pygomas_set(heading([X, 0, Z])).

// One round, however many are asked for.
+!.shoot(Rounds, [X, _, Z]) <- if (Rounds >= 1 & not pygomas_body([_, _, _, 0])) { !pygomas_order(shoot(X, Z)) }.

+!.cure <- !pygomas_order(drop(health)).
+!.reload <- !pygomas_order(drop(ammo)).

+!.register_service(Service) <- .concat("", Service, Name); !pygomas_order(offer(Name)).
+!.get_service(Service) <- .concat("", Service, Name); !pygomas_order(find(Name, Name)).
+!.get_medics <- !pygomas_order(find(medic, myMedics)).
+!.get_fieldops <- !pygomas_order(find(fieldops, myFieldops)).
+!.get_backups <- !pygomas_order(find(backup, myBackups)).

+!.create_control_points(_, _, Count, Points) : Count < 1 <- Points = [].
+!.create_control_points([X, Y, Z], Radius, Count, Points) <-
  .create_control_points([X, Y, Z], Radius, Count - 1, Others);
  Reach = math.floor(Radius);
  if (.range(2000, _)
    & PointX = math.floor(X) - Reach + math.floor(math.random(2 * Reach))
    & PointZ = math.floor(Z) - Reach + math.floor(math.random(2 * Reach))
    & Reach > 0 & pygomas_can_walk(PointX, PointZ) & not .member([PointX, 0, PointZ], Others)
  ) {
    Points = [[PointX, 0, PointZ] | Others]
  } else {
    .fail("there are too few places to walk on within that radius")
  }.

.random_shift([], []).
.random_shift(List, Shifted) :-
  .length(List, Length) & Length > 0 & By = math.floor(math.random(21)) - 10 + 10 * Length
  & .findall(Item, .range(Length, Index) & .nth((Index + By) mod Length, List, Item), Shifted).

// pyGOMAS delivers `bid(3, 4)` as `bid([3, 4])`. In a query, .send is still the standard action.
+!.send(To, Performative, Content) <-
  if (.literal(Content) & Content =.. [Name, [First, Second | More], _]) {
    Sent =.. [Name, [[First, Second | More]], []]
  } else {
    Sent = Content
  };
  if (.list(To)) { Addresses = To } else { Addresses = [To] };
  for (.member(Address, Addresses)) {
    .concat("", Address, Text);
    if (.substring("@", Text, At)) { .substring(Receiver, Text, 0, At) } else { Receiver = Text };
    ?.send(Receiver, Performative, Sent)
  }.

// Calls a function of actions.lua, and waits for it. Its results are the last arguments.
+!pygomas_call(Name, Arguments) <-
  -pygomas_calls(Last);
  Call = Last + 1;
  +pygomas_calls(Call);
  .findall(Value,
    .member(Argument, Arguments) & (.ground(Argument) & Value = Argument | not .ground(Argument) & Value = '_'),
    Values);
  .term2string([Name | Values], Text);
  .length(Text, Length);
  while (pygomas_calling) { .wait(1) };
  +pygomas_calling;
  for (.range(Length, Start) & Start mod 24 == 0) {
    .substring(Part, Text, Start, math.min(Start + 24, Length));
    .concat("+", Part, Order);
    !pygomas_queue(Order)
  };
  !pygomas_order(call(Call));
  -pygomas_calling;
  .wait(pygomas_answer(Call, Result));
  -pygomas_answer(Call, Result);
  !pygomas_return(Result, Arguments).

+!pygomas_return([true | Results], Arguments) : .suffix(Results, Arguments).
+!pygomas_return([false, Why | _], _) <- .fail(Why).
+!pygomas_return(Result, _) <- .fail(returned(Result)).

+!pygomas_order(Order) <- .term2string(Order, Text); !pygomas_queue(Text).

// The game takes eight orders in a tick. An intention with one more waits.
+!pygomas_queue(Text) <-
  while (pygomas_orders([_, _, _, _, _, _, _, _])) { .wait(1) };
  -pygomas_orders(Earlier);
  .concat(Earlier, [Text], Orders);
  +pygomas_orders(Orders);
  if (not pygomas_post_is_due) { !pygomas_post_soon }.

// A new intention runs after those that this tick has woken, and so sends their orders too.
+!pygomas_post_soon <- +pygomas_post_is_due; !!pygomas_post_in_turn.
+!pygomas_post_in_turn <- -pygomas_post_is_due; !pygomas_post.

// Orders are left from the last tick. If a busy agent gave that intention no turn, they go now.
+!pygomas_post_late : pygomas_post_is_due <- !pygomas_post.
+!pygomas_post_late <- !pygomas_post_soon.

+!pygomas_post : pygomas_orders([]) | Now = system.time & pygomas_posted(Now).
+!pygomas_post <-
  Now = system.time;
  -+pygomas_posted(Now);
  -pygomas_orders(Orders);
  +pygomas_orders([]);
  .act(orders(Orders)).
