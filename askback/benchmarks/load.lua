-- For wrk. Posts the lines of a file, "path<TAB>body", in order, again and again.
-- PASS in a line becomes a new word on each pass, so that sessions start afresh.

local lines, sent, run = {}, 0, ""
local headers = { ["Content-Type"] = "application/json" }

function init(arguments)
  run = arguments[2]
  for line in io.lines(arguments[1]) do lines[#lines + 1] = line end
end

function request()
  local line = lines[sent % #lines + 1]:gsub("PASS", run .. "-" .. math.floor(sent / #lines))
  local tab = line:find("\t")
  sent = sent + 1
  return wrk.format("POST", line:sub(1, tab - 1), headers, line:sub(tab + 1))
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format('{"requests": %d, "failures": %d, "p50": %d, "p99": %d}\n',
    summary.requests, errors.status + errors.connect + errors.read + errors.write + errors.timeout,
    latency:percentile(50), latency:percentile(99)))
end
