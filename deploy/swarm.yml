# A world and its nodes on Docker Swarm: MUSS_KEY=… docker stack deploy -c deploy/swarm.yml muss
# Every machine needs the image. Overlay networks carry no multicast, so the link repairs the radio.
version: "3.8"

services:
  world:
    image: ${MUSS_IMAGE:-muss:local}
    command: >-
      world ${MUSS_SCENARIO:-battle} --listen 0.0.0.0:7700
      --seed ${MUSS_SEED:-1} --speed ${MUSS_SPEED:-1} --matches forever ${MUSS_OPTIONS:-}
    # Swarm cannot publish a port on loopback alone, so this world has a key.
    environment:
      MUSS_KEY: ${MUSS_KEY:?set MUSS_KEY to a secret of at least 8 characters}
    ports:
      - { target: 7700, published: "${MUSS_PORT:-7700}", mode: host }
    networks: [field]
    read_only: true
    cap_drop: [ALL]
    deploy:
      # One replica needs no load balancer in the way of its ticks.
      endpoint_mode: dnsrr

  # Each replica takes the next free association. One too many waits as a spare.
  agent:
    image: ${MUSS_IMAGE:-muss:local}
    command: agent
    environment:
      MUSS_WORLD: world:7700
      MUSS_KEY: ${MUSS_KEY}
    networks: [field]
    read_only: true
    cap_drop: [ALL]
    # Swarm would replace a node, minds and all, whenever the world is out of reach.
    healthcheck:
      disable: true
    deploy:
      replicas: ${MUSS_NODES:-4}

networks:
  field:
    driver: overlay
