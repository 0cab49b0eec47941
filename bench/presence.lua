-- For wrk: says that a random provider is active now. Arguments: a file of ids, and a pause in milliseconds.
local ids, pause, turn = {}, 0, 0

function init(arguments)
  for id in io.lines(arguments[1]) do ids[#ids + 1] = id end
  pause = tonumber(arguments[2])
  if pause == 0 then delay = nil end
end

function delay() return pause end

function request()
  turn = turn + 1
  local body = string.format('{"last_active":"%s.%03dZ"}', os.date("!%Y-%m-%dT%H:%M:%S"), turn % 1000)
  return wrk.format("PATCH", "/v1/providers/" .. ids[math.random(#ids)], nil, body)
end
