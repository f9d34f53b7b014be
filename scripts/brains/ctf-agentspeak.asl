// A team for ctf, in AgentSpeak. docs/agentspeak.md builds up to it.
//
// One intention chooses a goal at each decision. Others react to events: the one whom the game tells where its stolen
// flag is passes that on, and a medic or a supplier serves a friend who asks.

// What it believes

ours(Side) :- self(_)[side(Side)].
theirs(Side) :- zone(_)[side(Side)] & not ours(Side).
base(Side, X, Z) :- zone(_)[side(Side), x(X), z(Z)].

// A side's flag, if it was seen or reported just now.
flag(Side, Name) :- object(Name)[kind(flag), side(Side), age(Age)] & Age < 3.
carrier(Side, Agent) :- flag(Side, Name) & object(Name)[carrier(Agent)].
lies_in_sight(Side, Name) :- flag(Side, Name) & object(Name)[seen(true)] & not carrier(Side, _).
is_at_base(Side, Name) :- base(Side, X, Z) & object(Name)[x(A), z(B)] & math.abs(X - A) + math.abs(Z - B) < 1.

has_rounds :- self(_)[ammo(Rounds)] & Rounds > 0.
is_fight_near :- odds(Enemies) & Enemies > 0.
is_fight_reported :- enemy(_)[age(Age)] & Age < 2.

// Its place on the roster, from 0.
number(Number) :- .my_name(Me) & .all_names(Names) & .nth(Number, Names, Me).

// A place on the middle line that is its own, so that the team meets the enemy from several sides.
lane(Z) :- number(Number) & level([_, Width]) & Z = (Number mod 5 - 2) * Width / 8.

!start.

+!start
   <- .tactics([lead_target, dodge, save_rounds, spare_friends, fire_on_the_move, keep_watch, focus_fire, flank, fall_back]);
      .news([enemy, position, object(flag)]);
      !play.

+!play <- !choose; .wait(1); !play.

// What it does: the first plan whose context holds

+!choose : self(_)[carrying(_)] & ours(Us) & base(Us, X, Z) <- .pursue(go_to(X, Z)).

+!choose : ours(Us) & carrier(Us, Thief) & enemy(Thief)[seen(true)] & has_rounds <- .pursue(attack_near(Thief)).

+!choose : ours(Us) & lies_in_sight(Us, Flag) & not is_at_base(Us, Flag) <- .pursue(fetch(Flag)).

+!choose : stolen(X, Z, Until) & time(Now) & Now < Until & not enemy_on_sight <- .pursue(go_to(X, Z)).

+!choose : theirs(Them) & lies_in_sight(Them, Flag) & odds(Enemies)[friends(Friends)] & Friends >= 2 * Enemies
   <- .pursue(fetch(Flag)).

+!choose : is_fight_near & has_rounds <- .pursue(attack_far).

+!choose : theirs(Them) & carrier(Them, Friend) <- .pursue(follow(Friend)).

+!choose : is_fight_reported & has_rounds <- .pursue(attack_far).

+!choose : ours(Us) & base(Us, Home, _) & self(_)[x(X)] & X / Home > 0.3 & lane(Z) <- .pursue(go_to(0, Z)).

+!choose : theirs(Them) & base(Them, X, Z) <- .pursue(go_to(X, Z)).

// The alarm. The game gives it to one agent.

+game(alarm, [X, Z]) <- .broadcast(achieve, heed(X, Z)); !heed(X, Z).

+!heed(X, Z) : time(Now) <- -+stolen(X, Z, Now + 3).

// Aid. Whoever is hurt or short of rounds says so, and a friend with that action uses it when the two meet.

+self(_)[health(Health)] : Health < 60 <- .broadcast(achieve, serve(heal)).
+self(_)[ammo(Rounds)] : Rounds == 30 <- .broadcast(achieve, serve(supply)).

+!serve(Action)[source(Friend)] : self(_)[actions([Action])]
   <- .drop_intention(meet(_, _));
      !!meet(Action, Friend).
+!serve(_).

+!meet(Action, Friend)
   <- .wait(friend(Friend)[distance(Metres), seen(true)] & Metres < 3, 20000);
      Deed =.. [Action, [Friend], []];
      Deed;
      .wait(1000);
      !meet(Action, Friend).

// The friend has not come, or needs no more.
-!meet(_, _).
