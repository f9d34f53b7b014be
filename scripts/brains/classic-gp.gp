; muss evolve --fitness thesis-b --generations 40 --population 100 --seed 1
(version 1)
(base classic)
(main
  (strafe
    (f3
      (if right strike shoot)
      (f1
        (if (f3 back (f1 (if 0.3 left back) (f3 -0.9 (lead right)))) left strike)
        (f3 -0.9 (lead right))))))
(f1
  (lead
    (>
      strike
      (wave
        (shoot-if
          (<
            (shoot-if (< (wave (shoot-if (< health (strafe -0.4)))) (strafe -0.1)))
            (strafe -0.1)))))))
(f2
  (strafe (shoot-if (strafe shoot))))
(f3
  (shoot-if (wave (wave (lead forward)))))
