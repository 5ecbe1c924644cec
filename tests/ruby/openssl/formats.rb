# Numbers, ASN.1, key agreement, encrypted keys, requests, revocation, PKCS #7, PKCS #12, OCSP and timestamps.
require "openssl"
include OpenSSL

number = BN.new("123456789012345678901234567890")
p number.mod_exp(65_537, 1_000_003).to_i, (number / 97).map(&:to_i), (-number % 7).to_i, 3.to_bn.mod_inverse(11).to_i

values = [ASN1::Integer(-129), ASN1::ObjectId("1.2.840.113549.1.1.1"), ASN1::UTCTime(Time.utc(2020, 1, 2)),
          ASN1::Boolean(true), ASN1::OctetString("x" * 200, 40, :EXPLICIT), ASN1::Null(nil)]
der = ASN1::Sequence(values).to_der
p der[0, 44].unpack1("H*"), ASN1.decode(der).to_der == der, ASN1.decode(der).value[1..3].map(&:value)
p((ASN1.decode(der.chop) rescue $!.class))

key, peer = Array.new(2) { PKey::EC.generate("prime256v1") }
p key.dh_compute_key(peer.public_key) == peer.derive(key), key.group.generator.mul(key.private_key) == key.public_key
locked = key.private_to_pem("aes-256-cbc", "secret")
p PKey.read(locked) { "secret" }.to_der == key.to_der, (PKey.read(locked, "wrong") rescue $!.class)

request = X509::Request.new
request.subject, request.public_key = X509::Name.parse("/CN=leaf"), peer
request = X509::Request.new(request.sign(peer, "SHA256").to_pem)
p request.verify(peer), request.verify(key)

issue = lambda do |subject, public_key, serial, constraints|
  result = X509::Certificate.new
  result.version, result.serial, result.public_key = 2, serial, public_key
  result.subject, result.issuer = subject, X509::Name.parse("/CN=root")
  result.not_before, result.not_after = Time.now - 60, Time.now + 600
  result.add_extension(X509::ExtensionFactory.new.create_extension("basicConstraints", constraints, true))
  result.sign(key, "SHA256")
end
root = issue.(X509::Name.parse("/CN=root"), key, 1, "CA:TRUE")
leaf = issue.(request.subject, request.public_key, 2, "CA:FALSE")
store = X509::Store.new.add_cert(root)

signed = PKCS7.sign(leaf, peer, "text", [], PKCS7::DETACHED)
p(%w[text other].map { PKCS7.new(signed.to_pem).verify([], store, _1) })
bundle = PKCS12.create("secret", "name", peer, leaf, [root]).to_der
p PKCS12.new(bundle, "secret").ca_certs == [root], (PKCS12.new(bundle, "wrong") rescue $!.class)

id = OCSP::CertificateId.new(leaf, root)
answer = OCSP::BasicResponse.new.add_status(id, OCSP::V_CERTSTATUS_REVOKED, 1, -10, -10, 60, []).sign(root, key, [])
answer = OCSP::Response.new(OCSP::Response.create(0, answer).to_der).basic
p answer.verify([], store), answer.verify([], X509::Store.new), answer.find_response(id).revocation_reason

clock = issue.(X509::Name.parse("/CN=clock"), peer, 3, "CA:FALSE")
clock.add_extension(X509::ExtensionFactory.new.create_extension("extendedKeyUsage", "timeStamping", true))
question, factory = Timestamp::Request.new, Timestamp::Factory.new
question.algorithm, question.message_imprint, question.policy_id = "SHA256", "x" * 32, "1.2.3"
factory.serial_number, factory.gen_time, factory.allowed_digests = 5, Time.utc(2020), ["SHA256"]
stamp = factory.create_timestamp(peer, clock.sign(key, "SHA256"), question)
p stamp.verify(question, store).token_info.gen_time, (stamp.verify(question, X509::Store.new) rescue $!.class)

list = X509::CRL.new
list.issuer, list.last_update, list.next_update = root.subject, Time.now - 60, Time.now + 600
list.add_revoked(X509::Revoked.new.tap { _1.serial, _1.time = 2, Time.now - 60 })
p store.verify(leaf)
store.add_crl(list.sign(key, "SHA256")).flags = X509::V_FLAG_CRL_CHECK
p store.verify(leaf), store.error_string, OpenSSL.errors
