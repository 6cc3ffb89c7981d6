FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
# RocksDB's binary links to libatomic.
RUN apt-get update && apt-get install -y --no-install-recommends libatomic1 ca-certificates \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node /data
COPY --from=build /app/package.json /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
COPY --from=build /app/schemas /app/schemas
RUN ln -s /app/dist/bin/sluice.js /usr/local/bin/sluice
USER node
WORKDIR /data
ENV SLUICE_DATA=/data
ENTRYPOINT ["sluice"]
CMD ["--help"]
