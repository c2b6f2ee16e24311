-- Errors pass from C functions through the interpreter's frames, and compiled traces call libm.
local caught, sum = 0, 0
for i = 1, 2000 do
  if not pcall(string.rep) then caught = caught + 1 end
  if not pcall(error, "on purpose") then caught = caught + 1 end
  if not coroutine.resume(coroutine.create(function() return {} + i end)) then caught = caught + 1 end
  sum = sum + math.sin(i) + #tostring(i)
end
os.exit(caught == 6000 and 0 or 1)
