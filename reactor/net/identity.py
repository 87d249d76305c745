"""A server's key, and the DTLS settings of both sides. OpenSSL does all of the cryptography."""

import base64
import datetime
import os
from collections.abc import Callable
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from OpenSSL import SSL, crypto

from reactor.net.errors import NetError

CIPHER = b"ECDHE-ECDSA-CHACHA20-POLY1305"
DTLS_1_2 = 0xFEFD
"""The version that trio speaks. A newer OpenSSL would also offer 1.3, in a hello that is too long for trio."""
PIN_BYTES = 20


def server_context(key_file: Path | None) -> tuple[SSL.Context, str]:
    """The context, and the pin by which clients recognise its key."""
    key = ec.generate_private_key(ec.SECP256R1()) if key_file is None else _load_or_create_key(key_file)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Reactor")])
    # Clients look at the key alone, so the name and the dates mean nothing.
    dates = datetime.datetime(2000, 1, 1), datetime.datetime(2999, 1, 1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates).sign(key, hashes.SHA256())
    context = _context()
    context.use_certificate(certificate)
    context.use_privatekey(key)
    return context, _pin_of(certificate)


def client_context(pin: str, on_impostor: Callable[[], None]) -> SSL.Context:
    """A context whose handshake succeeds only with the holder of the pinned key."""

    def verify(_: SSL.Connection, certificate: crypto.X509, error: int, depth: int, ok: int) -> bool:
        try:
            if depth > 0 or _pin_of(certificate.to_cryptography()) == pin:
                return True
        except (ValueError, UnsupportedAlgorithm):
            pass
        on_impostor()
        return False

    context = _context()
    context.set_verify(SSL.VERIFY_PEER, verify)
    return context


def _context() -> SSL.Context:
    context = SSL.Context(SSL.DTLS_METHOD)
    context.set_min_proto_version(DTLS_1_2)
    context.set_max_proto_version(DTLS_1_2)
    context.set_cipher_list(CIPHER)
    context.set_options(SSL.OP_NO_TICKET)
    context.set_session_cache_mode(SSL.SESS_CACHE_OFF)
    return context


def _pin_of(certificate: x509.Certificate) -> str:
    public = serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
    digest = hashes.Hash(hashes.SHA256())
    digest.update(certificate.public_key().public_bytes(*public))
    return base64.b32encode(digest.finalize()[:PIN_BYTES]).decode().lower()


def _load_or_create_key(path: Path) -> ec.EllipticCurvePrivateKey:
    """Read the key, after making one that only its owner can read if there is none."""
    try:
        if not path.exists():
            private = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
                file.write(ec.generate_private_key(ec.SECP256R1()).private_bytes(*private))
        key = serialization.load_pem_private_key(path.read_bytes(), None)
    except OSError as error:
        raise NetError(f'cannot keep the server\'s identity in "{path}": {error.strerror}') from None
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, ec.EllipticCurvePrivateKey):
        raise NetError(f'"{path}" is not a server\'s identity: name a file that does not exist, and one is made')
    return key
