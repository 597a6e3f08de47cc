FROM node:24-slim AS build
WORKDIR /app

# Dependencies first, so that a change to the game does not install them again.
COPY package*.json ./
COPY vendor vendor
RUN npm pkg delete devDependencies && npm install
COPY . .
RUN npx roomwright build game.ts --out build
# A built game needs no compiler. For --hooks, keep rolldown and copy that file below.
RUN cd node_modules && rm -rf rolldown @rolldown vite lightningcss* postcss @libsql/*-musl

FROM node:24-slim
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/build build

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
CMD ["node", "node_modules/roomwright/bin/roomwright.js", "serve", "--game", "build"]
