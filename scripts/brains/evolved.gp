; muss evolve --fitness duel --generations 60 --population 100 --seed 1
(version 1)
(base veteran)
(main
  (strafe
    (advance
      (f1
        own-drift
        (f3 left (strafe (f1 (f3 jump (if shoot shoot (strafe -0.6))) -2.3)))))))
(f1
  (< shot-side (> enemy-distance ammo)))
(f2
  (strafe (lead enemy-drift)))
(f3
  (wave enemy-drift))
