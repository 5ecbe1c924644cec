# autoload: Errno, Internal::ErrorClasses
module Errno; end

module Internal
  # The Errno class of each number.
  module ErrorClasses
    # Errors that only other systems have.
    FOREIGN = %i[
      EAUTH EBADARCH EBADEXEC EBADMACHO EBADRPC ECAPMODE EDEVERR EDOOFUS EFTYPE EIPSEC ELAST ENEEDAUTH ENOATTR ENOPOLICY
      ENOTCAPABLE EPROCLIM EPROCUNAVAIL EPROGMISMATCH EPROGUNAVAIL EPWROFF EQFULL ERPCMISMATCH ESHLIBVERS
    ]

    @classes = [EarlyErrors::EAGAIN, EarlyErrors::EINPROGRESS].to_h { |klass| [klass::Errno, klass] }

    def self.known(number) = @classes[number]
    def self.for(number) = @classes[number] || register(:"E#{number.to_s.rjust(3, "0")}", number)

    def self.register(name, number)
      klass = @classes[number] ||= Primitive.class_new(SystemCallError)
      Primitive.constant_store(klass, :Errno, number)
      Primitive.constant_store(Errno, name, klass)
      klass
    end

    register(:NOERROR, 0)
    Primitive.system_constants(:errors).each { |name, number| register(name, number) }
    FOREIGN.each { |name| register(name, 0) }
  end
end
