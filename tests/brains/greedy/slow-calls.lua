-- An endless loop of calls that take some 50 ms each.
return function(know)
  while true do table.move({}, 1, 5e6, 2) end
end
