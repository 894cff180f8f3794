# UNTESTED: this image has never been built. It serves the JSON API with both bundled models.
#   docker build -t lagcn .
#   docker run -p 127.0.0.1:7860:7860 -e LAGCN_API_KEY lagcn
FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/lagcn && cd /source && /opt/lagcn/bin/pip install --no-cache-dir --no-deps -r requirements-light.txt

FROM python:3.11-slim
COPY --from=build /opt/lagcn /opt/lagcn
RUN useradd --create-home --uid 1000 lagcn
USER lagcn
ENV PATH=/opt/lagcn/bin:$PATH
EXPOSE 7860
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:7860/health')"]
# The exec form lets SIGTERM reach the server, which then finishes the requests in flight.
ENTRYPOINT ["lagcn", "serve", "--no-ui", "--host", "0.0.0.0", "--port", "7860"]
