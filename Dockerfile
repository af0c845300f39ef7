FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
RUN python -m venv /opt/seriatim \
 && uv pip install --no-cache --compile-bytecode --python /opt/seriatim/bin/python --constraints requirements.lock .

FROM python:3.12-slim
RUN useradd --create-home seriatim && install -d -m 700 -o seriatim /data
COPY --from=build /opt/seriatim /opt/seriatim
ENV PATH=/opt/seriatim/bin:$PATH SERIATIM_HOME=/data
USER seriatim
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["seriatim"]
CMD ["serve", "--host", "0.0.0.0"]
