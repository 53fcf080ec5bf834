"""Mosquitto's password lines, made on the controller so that the relay never holds a password."""

from base64 import b64encode
from hashlib import pbkdf2_hmac, sha256

# Mosquitto hashes in its one thread at each connection, so this cannot be high. Use random passwords.
ITERATIONS = 1000
SALT_BYTES = 12


def password_line(name, password, relay):
    # A random salt would change the file on every run.
    salt = sha256(f"{relay}:{name}".encode()).digest()[:SALT_BYTES]
    digest = pbkdf2_hmac("sha512", str(password).encode(), salt, ITERATIONS)
    return f"{name}:$7${ITERATIONS}${b64encode(salt).decode()}${b64encode(digest).decode()}"


class FilterModule:
    def filters(self):
        return {"invigil_password_line": password_line}
