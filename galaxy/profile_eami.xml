<tool id="cdsift_profile_eami" name="cdsift AMI profiles" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>describe sequences by pairs of nearby bases</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_0236"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        cdsift profile-eami '$sequences'
        -o '$profiles'
        --profile '$profile'
        --min-lag $advanced.min_lag
        --max-lag $advanced.max_lag
        @THREADS@
    ]]></command>
    <inputs>
        <expand macro="sequences"/>
        <param argument="--profile" type="select" label="Profile">
            <option value="eaami" selected="true">eaAMI: best above about 250 bp, and across species</option>
            <option value="eami">eAMI: best below about 250 bp</option>
            <option value="ami">AMI: the classic profile, much weaker</option>
        </param>
        <section name="advanced" title="Advanced options">
            <param argument="--min-lag" type="integer" value="1" min="1" max="512" label="Smallest distance between two bases"/>
            <param argument="--max-lag" type="integer" value="16" min="1" max="512" label="Largest distance between two bases"/>
        </section>
    </inputs>
    <outputs>
        <data name="profiles" format="tsv" label="${tool.name} on ${on_string}: profiles"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="sequences" value="fragments.fa" ftype="fasta"/>
            <param name="profile" value="eami"/>
            <section name="advanced">
                <param name="max_lag" value="3"/>
            </section>
            <output name="profiles" file="profiles.tsv" ftype="tsv"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Describes each sequence by how often each pair of bases occurs at each distance (the lag). Codons leave a mark on
those counts, whatever the reading frame. eAMI is each pair's share; eaAMI weighs it by how unexpected it is;
AMI (average mutual information) sums a lag's 16 eaAMI values.

**Example**

A row for each sequence, and a column for each lag and pair::

  id            length  eami_k1_AA  eami_k1_AC  ...  label
  coding_100_1  100     0.1212121   0.0505051   ...  coding

Give the table to *cdsift train an SVM*.
    ]]></help>
    <citations>
        <expand macro="ami_citation"/>
    </citations>
</tool>
