# Build from the repository's root: docker build --file infra/Dockerfile .
# A job's bytes can differ between Node majors, so give every worker of a farm the same one.
FROM node:20-bookworm-slim AS build
WORKDIR /opt/crowdfarm
COPY . .
# Installing also builds dist/, into which the workspaces are bundled.
RUN npm ci --no-audit --no-fund \
  && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
  && rm -r node_modules/@crowdfarm

FROM node:20-bookworm-slim
ENV NODE_ENV=production
WORKDIR /opt/crowdfarm
COPY --from=build /opt/crowdfarm/node_modules node_modules
COPY --from=build /opt/crowdfarm/package.json /opt/crowdfarm/LICENSE ./
COPY --from=build /opt/crowdfarm/examples examples
COPY --from=build /opt/crowdfarm/dist dist
RUN ln -s /opt/crowdfarm/dist/cli.js /usr/local/bin/crowdfarm
USER node
EXPOSE 7420
ENTRYPOINT ["crowdfarm"]
CMD ["--help"]
