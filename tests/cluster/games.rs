//! What a game lets onto the link, and takes from it.

use muss_protocol::wire::{self, from_world, hello::Role, to_world};
use prost::Message;

use crate::{
    fake_client::{FakeClient, node},
    support::Folder,
};

/// Each secret has a word of its own. Blue stands by its gem, and a wall hides that from red.
const SECRETS: &str = "return { time_limit = 2, society = { { name = 'blue' }, { name = 'red' } },
    level = { walls = { { at = { 0, 0 }, size = { 1, 3, 60 } } } },
    agents = { { name = 'ada', association = 'blue', at = { -10, 0 }, facing = 90 },
               { name = 'bob', association = 'red', at = { 10, 0 }, facing = -90 } },
    zones = { { name = 'open-zone', at = { 0, 0 }, radius = 9 }, { name = 'hidden-zone', at = { 9, 0 }, radius = 9, hidden = true } },
    objects = { { name = 'blues-gem', at = { -5, 0 }, data = 'own-data' }, { name = 'reds-gem', at = { 5, 0 } } },
    game = {
      tick = function(game)
        game:publish('open-fact', 1)
        game:publish('blues-fact', game.time, { to = 'blue' })
        game:publish('adas-fact', 2, { to = game:agent('ada') })
        game:move('hidden-zone', { game.time, 0 })
        game:note('a-note') game:plot('a-series', 1)
      end,
      actions = { cheer = function(game, agent, points) game:score(agent.side, points) end } } }";

fn cheer(agent: u32, points: f64) -> wire::Act {
    let argument = wire::act::Argument { kind: Some(wire::act::argument::Kind::Number(points)) };
    wire::Act { agent, name: "cheer".into(), arguments: vec![argument] }
}

/// Plays a seat to the end, and gives every frame that its node was sent.
fn frames_sent_to(name: &str, address: &str, acts: &[wire::Act]) -> Vec<from_world::Kind> {
    let mut client = FakeClient::join(address, node(&[name]), "").unwrap();
    let mut frames = Vec::new();
    while let Some(frame) = client.receive() {
        match &frame {
            from_world::Kind::Briefing(_) => {
                client.send(to_world::Kind::Ready(wire::Ready { match_number: 1, chart: None }))
            }
            from_world::Kind::Percepts(batch) => {
                let acts = if batch.tick == 5 { acts.to_vec() } else { Vec::new() };
                client.send(to_world::Kind::Commands(wire::Commands {
                    match_number: 1,
                    tick: batch.tick,
                    acts,
                    ..Default::default()
                }));
            }
            _ => {}
        }
        frames.push(frame);
    }
    frames
}

#[test]
fn a_node_gets_nothing_that_is_hidden_from_its_agents_and_acts_only_for_them() {
    let folder = Folder::default().with("secrets.lua", SECRETS);
    let (world, address) = folder.host("world secrets.lua --speed max --deadline none --json");
    let (blue, red) = std::thread::scope(|scope| {
        let blue = scope.spawn(|| frames_sent_to("ada", &address, &[cheer(0, f64::NAN)]));
        let red = frames_sent_to("bob", &address, &[cheer(0, 100.0), cheer(1, 5.0), cheer(1, 2.0), cheer(99, 1.0)]);
        (blue.join().unwrap(), red)
    });
    let words = "open-zone open-fact reds-gem blues-gem blues-fact adas-fact hidden-zone own-data a-note a-series";
    let words_in = |frames: &[from_world::Kind]| {
        let bytes: Vec<u8> =
            frames.iter().flat_map(|frame| wire::FromWorld { kind: Some(frame.clone()) }.encode_to_vec()).collect();
        words.split(' ').filter(|word| String::from_utf8_lossy(&bytes).contains(word)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(words_in(&blue), "open-zone open-fact blues-gem blues-fact adas-fact");
    assert_eq!(words_in(&red), "open-zone open-fact reds-gem");

    // Nor does red learn when a secret changes: its lists come at the start, and with the open fact.
    let has_lists = |frame: &&from_world::Kind| matches!(frame, from_world::Kind::Percepts(wire::Percepts { game: Some(game), .. }) if game.zones.is_some() || game.published.is_some());
    assert_eq!(red.iter().filter(has_lists).count(), 2);
    assert_eq!(world.finish().json()["scores"].to_string(), r#"{"blue":0,"red":2}"#);
}

#[test]
fn a_viewer_gets_the_game_beside_each_snapshot_and_its_player_acts() {
    let folder = Folder::default().with("secrets.lua", SECRETS.replace("time_limit = 2", "time_limit = 600"));
    let (_world, address) = folder.host("world secrets.lua --in-process");
    let mut player =
        FakeClient::join(&address, Role::Viewer(wire::ViewerRole { play: "bob".into(), from_tick: 0 }), "").unwrap();
    player.send(to_world::Kind::Act(cheer(0, 7.0)));
    let game = std::iter::from_fn(|| player.receive()).find_map(|frame| match frame {
        from_world::Kind::GameSnapshot(game) if !game.rulings.is_empty() => Some(game),
        _ => None,
    });
    let game = game.unwrap();
    assert_eq!((game.rulings[0].agent, game.scores[1].points, game.zones.len(), game.objects.len()), (1, 7.0, 2, 2));
    assert!(!game.notes.is_empty() && player.snapshot().tick == game.tick);
}
