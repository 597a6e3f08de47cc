"""Plays any turn-based game that lists its moves, at random: bot.py URL GAME [MATCH]"""
import http.client, json, random, sys, time, urllib.request, uuid

url, game, match = (sys.argv + [None])[1:4]
token = ""

def ask(path, body=None):
    data = None if body is None else json.dumps(body).encode()
    headers = {"Authorization": f"Bearer {token}"}
    request = urllib.request.Request(f"{url.rstrip('/')}/api{path}", data, headers)
    for _ in range(120):  # Asking again does no harm: a move has an id.
        try:
            return json.load(urllib.request.urlopen(request, timeout=35))
        except (OSError, ValueError, http.client.HTTPException) as failure:
            status, trouble = getattr(failure, "code", 503), failure
        # The server refuses in JSON. A proxy's page of HTML says only that the server is away.
        if status < 500 and status != 429 and trouble.headers.get_content_subtype() == "json":
            late = status == 409 and path.endswith("/moves")  # A move may come too late.
            return None if late else sys.exit(json.load(trouble)["error"])
        time.sleep(1)
    sys.exit(f"The server is away: {trouble}")

token = ask("/guests", {"name": "Python"})["token"]
if match:
    ask(f"/matches/{match}/join", {})
else:
    match = ask("/matches", {"game": game, "private": True})["id"]
    print(f"Join me at {url.rstrip('/')}/m/{match}", flush=True)

while (turn := ask(f"/matches/{match}/turn?seconds=25"))["phase"] != "over":
    if turn["canMove"]:
        move = random.choice(turn["moves"])
        ask(f"/matches/{match}/moves", {"move": move, "id": uuid.uuid4().hex, "wait": turn["wait"]})
print("I won" if turn["seat"] in turn["outcome"]["winners"] else "I did not win")
