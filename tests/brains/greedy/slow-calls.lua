-- An endless loop of calls that take some 50 ms each.
return function()
  while true do
    table.move({}, 1, 5e6, 2)
  end
end
