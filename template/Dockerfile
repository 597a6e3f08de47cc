FROM node:24-slim
WORKDIR /app

# Dependencies first, so that a change to the game does not install them again.
COPY package*.json ./
COPY vendor vendor
RUN npm install --omit=dev
COPY . .

# Matches, ratings and the key of players' tokens. Without a volume they go with the container.
RUN mkdir /data && chown node /data
VOLUME /data
USER node

ENV NODE_ENV=production
ENV ROOMWRIGHT_DATA=/data
ENV ROOMWRIGHT_HOST=0.0.0.0
ENV PORT=2567
EXPOSE 2567

HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/healthz`).then((r) => process.exit(r.ok ? 0 : 1))"]

# Not through npm, so that SIGTERM reaches the server and it stops cleanly.
CMD ["node", "node_modules/roomwright/bin/roomwright.js", "serve", "--game", "game.ts"]
