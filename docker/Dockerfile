# From the top of the checkout: mvn package -DskipTests && docker build -f docker/Dockerfile -t skep .
# The base needs Java 17 or later, bash and useradd.
ARG BASE=docker.io/library/eclipse-temurin:17-jre-noble

FROM $BASE AS tarball
ADD distribution/target/skep-*.tar.gz /unpacked/
COPY --chmod=755 docker/entrypoint docker/healthcheck /scripts/
COPY --chmod=755 docker/archive-classes /
# The move fails if the tarballs of several versions were there. The port is for the health check without the entry point.
RUN mkdir -p /opt && mv /unpacked/skep-* /opt/skep && rm -r /opt/skep/flink && mv /scripts/* /opt/skep/bin/ \
    && sed -i 's|^</configuration>|  <property><name>skep.http.port</name><value>9084</value></property>\n&|' /opt/skep/conf/hive-site.xml
# An archive fits only the jars at these paths, and this base's Java.
RUN /archive-classes /opt/skep

FROM $BASE
# Any user may write to the two volumes, as a cluster may choose the uid. /opt/hive has the paths of Apache's image.
RUN groupadd --gid 10001 skep \
    && useradd --uid 10001 --gid skep --no-log-init --home-dir /var/lib/skep skep \
    && install -d -o skep -g skep -m 1777 /var/lib/skep /opt/hive/data/warehouse \
    && mkdir /opt/hive/bin /opt/hive/conf /opt/hive/lib \
    && for name in entrypoint.sh opt/hive/bin/hive opt/hive/bin/schematool opt/hive/bin/start-metastore; do \
         ln -s /opt/skep/bin/entrypoint /$name; \
       done
COPY --from=tarball /opt/skep /opt/skep

ENV PATH=/opt/skep/bin:$PATH
ENV JAVA_OPTS=-XX:MaxRAMPercentage=60
ENV HIVE_HOME=/opt/hive
ENV SKEP_IMAGE=true

# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /var/lib/skep
VOLUME /var/lib/skep
# The web port, 8181, stays on the container's loopback until it has a login or auth=none.
EXPOSE 8181 9083 9084
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["healthcheck"]
ENTRYPOINT ["entrypoint"]
