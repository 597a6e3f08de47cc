"""Plays any turn-based game that lists its moves, at random: bot.py URL GAME [MATCH]"""
import json, random, sys, time, urllib.error, urllib.request, uuid

url, game, match = (sys.argv + [None])[1:4]
token = ""

def ask(path, body=None):
    data = None if body is None else json.dumps(body).encode()
    headers = {"Authorization": f"Bearer {token}"}
    request = urllib.request.Request(f"{url.rstrip('/')}/api{path}", data, headers)
    try:
        return json.load(urllib.request.urlopen(request, timeout=75))
    except urllib.error.HTTPError as refusal:
        answer = json.load(refusal)
        if refusal.code in (429, 503):  # Worth asking again: a move's id makes that harmless.
            return time.sleep(1) or ask(path, body)
        if refusal.code != 409 or not path.endswith("/moves"):  # A move may come too late.
            sys.exit(answer["error"])

token = ask("/guests", {"name": "Python"})["token"]
if match:
    ask(f"/matches/{match}/join", {})
else:
    match = ask("/matches", {"game": game, "private": True})["id"]
    print(f"Join me at {url.rstrip('/')}/m/{match}", flush=True)

while (turn := ask(f"/matches/{match}/turn?seconds=60"))["phase"] != "over":
    if turn["canMove"]:
        move = random.choice(turn["moves"])
        ask(f"/matches/{match}/moves", {"move": move, "id": uuid.uuid4().hex, "wait": turn["wait"]})
print("I won" if turn["seat"] in turn["outcome"]["winners"] else "I did not win")
