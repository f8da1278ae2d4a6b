# Build from the repository's root: docker build --file infra/Dockerfile .
# A job's bytes can differ between Node majors, so give every worker of a farm the same one.
FROM node:20-bookworm-slim AS build
WORKDIR /opt/crowdfarm
COPY . .
RUN npm pack --pack-destination /tmp \
  && npm install --global --prefix /opt/installed --no-audit --no-fund /tmp/crowdfarm-*.tgz

FROM node:20-bookworm-slim
ENV NODE_ENV=production
COPY --from=build /opt/installed /usr/local
USER node
EXPOSE 7420
ENTRYPOINT ["crowdfarm"]
CMD ["--help"]
