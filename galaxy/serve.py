"""Start a private Galaxy on this machine, with cdsift's tools and workflows loaded. `make galaxy` runs it.

It listens on the loopback address only, and fetches nothing from the network.
"""

import argparse
import json
import os
import secrets
import signal
import subprocess
import sys
import time
from importlib.resources import files
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

import requests
import yaml

HERE = Path(__file__).resolve().parent
USER = "you@example.org"
OFFLINE = (
    "conda_auto_init",
    "conda_auto_install",
    "involucro_auto_init",
    "enable_mulled_containers",
    "tool_training_recommendations",
    "enable_old_display_applications",
    "enable_celery_tasks",
)


def tool_files() -> list[Path]:
    return sorted(path for path in HERE.glob("*.xml") if path.name != "macros.xml")


def job_settings(cache: Path, image: Path | None, apptainer_options: str) -> dict[str, Any]:
    # After each job, a new process would import all of Galaxy to count the outputs' lines and columns, which takes
    # longer than most of our jobs. If that command does nothing, the server does the counting itself.
    skip_metadata = {"execute": "galaxy-set-metadata() { :; }"}
    variables = {
        "PATH": os.environ["PATH"],
        # Each job gets an empty home folder, where it would compile cdsift's kernels and list the fonts again.
        "XDG_CACHE_HOME": str(cache),
        # Every upload would load a logging service's plugin, which Galaxy happens to install.
        "PYDANTIC_DISABLE_PLUGINS": "1",
    }
    on_host = {
        "runner": "local",
        "env": [*({"name": name, "value": value} for name, value in variables.items()), skip_metadata],
        "use_metadata_binary": True,
        "retry_metadata_internally": True,
    }
    in_image = {
        **on_host,
        "singularity_enabled": True,
        "singularity_cmd": "apptainer",
        "singularity_run_extra_arguments": apptainer_options,
        "require_container": True,
        "container_resolvers": [{"type": "fallback_singularity", "identifier": str(image)}],
    }
    return {
        "runners": {"local": {"load": "galaxy.jobs.runners.local:LocalJobRunner", "workers": 3}},
        "execution": {
            "default": "host",
            "environments": {"host": on_host, **({"image": in_image} if image else {})},
        },
        "tools": [{"id": f"cdsift_{path.stem}", "environment": "image"} for path in tool_files() if image],
    }


def write_configuration(folder: Path, admin_key: str, jobs: dict[str, Any]) -> Path:
    upload = str(files("galaxy.tools") / "bundled" / "data_source" / "upload.xml")
    ours = "".join(f"<tool file={quoteattr(str(path))}/>" for path in tool_files())
    (folder / "tools.xml").write_text(
        f'<toolbox><tool file={quoteattr(upload)}/><section id="cdsift" name="cdsift">{ours}</section></toolbox>'
    )
    (folder / "tool_sheds.xml").write_text("<tool_sheds/>")
    (folder / "trs_servers.yml").write_text("[]")
    secret = folder / "id_secret"
    if not secret.exists():
        secret.write_text(secrets.token_hex(16))
    settings = {
        "data_dir": str(folder / "data"),
        "managed_config_dir": str(folder / "config"),
        "tool_data_path": str(folder / "tool-data"),
        "database_connection": f"sqlite:///{folder / 'galaxy.sqlite'}?isolation_level=IMMEDIATE",
        "tool_config_file": str(folder / "tools.xml"),
        "tool_data_table_config_path": str(HERE / "tool_data_table_conf.xml.test"),
        "tool_sheds_config_file": str(folder / "tool_sheds.xml"),
        "trs_servers_config_file": str(folder / "trs_servers.yml"),
        "dependency_resolvers": [],
        "container_resolvers": [{"type": "explicit"}],
        "bootstrap_admin_api_key": admin_key,
        "single_user": USER,
        "admin_users": USER,
        "id_secret": secret.read_text(),
        "job_config": jobs,
        "log_level": "INFO",
        **dict.fromkeys(OFFLINE, False),
        **{f"{name}_monitor_sleep": 0.5 for name in ("job_handler", "job_runner", "workflow")},
    }
    (folder / "galaxy.yml").write_text(yaml.safe_dump({"galaxy": settings}))
    return folder / "galaxy.yml"


def call(method: str, url: str, key: str, body: object = None) -> Any:
    response = requests.request(method, url, headers={"x-api-key": key}, json=body, timeout=120)
    response.raise_for_status()
    return response.json()


def wait_for(url: str, server: "subprocess.Popen[bytes]", log: Path) -> None:
    while server.poll() is None:
        try:
            requests.get(f"{url}/api/version", timeout=30).raise_for_status()
            return
        except requests.RequestException:
            time.sleep(1)
    sys.exit(f"Galaxy stopped; see {log}")


def user_key(url: str, admin_key: str) -> str:
    users = [user for user in call("GET", f"{url}/api/users", admin_key) if user["email"] == USER]
    account = {"username": "you", "email": USER, "password": secrets.token_hex(16)}
    user = users[0] if users else call("POST", f"{url}/api/users", admin_key, account)
    return str(call("POST", f"{url}/api/users/{user['id']}/api_key", admin_key))


def import_workflows(url: str, key: str, copies: Path) -> None:
    """Import each workflow, or give it a new version if its file differs from the copy made at the last import."""
    copies.mkdir(exist_ok=True)
    present = {workflow["name"]: workflow["id"] for workflow in call("GET", f"{url}/api/workflows", key)}
    for path in sorted(HERE.glob("workflows/*.gxwf.yml")):
        text = path.read_text()
        label = yaml.safe_load(text)["label"]
        body = {"workflow": {"yaml_content": text}}
        copy = copies / path.name
        if label not in present:
            call("POST", f"{url}/api/workflows", key, body)
        elif not copy.exists() or copy.read_text() != text:
            call("PUT", f"{url}/api/workflows/{present[label]}", key, body)
        copy.write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8080)
    parser.add_argument(
        "--folder", type=Path, default=HERE.parent / "build" / "galaxy-data", help="for its data"
    )
    parser.add_argument(
        "--image", type=Path, help="a SIF file to run jobs in; by default, cdsift is taken from PATH"
    )
    parser.add_argument("--apptainer-options", default="", help="further options for apptainer exec")
    arguments = parser.parse_args()

    folder = arguments.folder.resolve()
    admin_key = secrets.token_hex(16)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    os.environ.update(
        PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", VIRTUAL_ENV=sys.prefix
    )
    image = arguments.image and arguments.image.resolve()
    jobs = job_settings(folder / "cache", image, arguments.apptainer_options)
    address = f"127.0.0.1:{arguments.port}"
    log = folder / "galaxy.log"
    command = ["galaxy-web", "-c", str(write_configuration(folder, admin_key, jobs)), "-b", address]

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    print("Starting Galaxy, which takes about a minute...", flush=True)
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as server,
    ):
        try:
            url = f"http://{address}"
            wait_for(url, server, log)
            key = user_key(url, admin_key)
            import_workflows(url, key, folder / "imported-workflows")
            (folder / "access.json").write_text(
                json.dumps({"url": url, "admin_key": admin_key, "user_key": key})
            )
            print(f"Galaxy is at {url}. Press Ctrl-C to stop it.", flush=True)
            server.wait()
        except KeyboardInterrupt:
            pass
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
