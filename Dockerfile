FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir "/source[servers,demo]" && rm -r /source \
    && useradd --create-home --uid 1000 tevo \
    && install -d -o tevo -g tevo -m 700 /data

USER tevo
ENV TEVO_HOME=/data TEVO_CACHE=/data/models HF_HOME=/data/models/downloads PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000

ENTRYPOINT ["tevo"]
CMD ["serve", "--host", "0.0.0.0"]
