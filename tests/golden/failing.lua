-- Fights for two seconds, and then fails.
return function(know)
  if know.time > 2 then error("out of ideas") end
  return "attack-far"
end
