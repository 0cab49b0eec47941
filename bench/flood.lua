-- For wrk: repeats one request. The arguments are a key, a path, and a file with the body, which is empty for a GET.
function init(arguments)
  local body = io.open(arguments[3]):read("*a")
  wrk.method, wrk.path = body == "" and "GET" or "POST", arguments[2]
  wrk.headers["Authorization"] = "Bearer " .. arguments[1]
  wrk.body = body ~= "" and body or nil
end
